package notation

import (
	"bytes"
	"fmt"
	"strings"
)

// IsTotal reports whether a cell is the label of a row of totals.
func IsTotal(label []byte) bool {
	switch strings.ToLower(string(bytes.Trim(label, ":： \u00a0"))) {
	case "total", "totals", "grand total", "sum", "summe", "gesamt", "gesamtsumme", "gesamtergebnis", "insgesamt",
		"total général", "totaux", "somme", "total general", "totale", "totaal", "итого", "合计", "总计", "合計", "總計":
		return true
	}
	return false
}

// IsUnits reports whether a row under the header reads as more of it. typed tells the columns that have only numbers, dates or the like further down.
func IsUnits(row [][]byte, typed func(column int) bool, o Options) bool {
	named, filled, bracketed := 0, 0, false
	for i, cell := range row {
		cell = bytes.TrimSpace(cell)
		if len(cell) == 0 || isPlaceholder(cell) {
			continue
		}
		if _, seen := appendPlain(nil, cell, '.'); seen != 0 || IsValue(cell, o) || bytes.HasSuffix(cell, []byte("infinity")) {
			return false
		}
		// A word that starts with a digit is rather a faulty value, unless it is such as 1/s.
		if filled++; typed(i) && (countDigits(cell) == 0 || bytes.HasPrefix(cell, []byte("1/"))) {
			named, bracketed = named+1, bracketed || cell[0] == '[' || cell[0] == '('
		}
	}
	return named > 1 || bracketed || named == 1 && filled == 1 && len(row) > 1
}

// UnitsError refuses the row at a place, of which IsUnits is true.
func UnitsError(place string) error {
	return fmt.Errorf("%s looks like units or more of the header: --header-rows 2 leaves it out, and --header-rows 1 loads it", place)
}

// TotalsError refuses the last row, which is at a place.
func TotalsError(place string) error {
	return fmt.Errorf("%s, the last, looks like totals: --footer-rows 1 leaves it out, and --footer-rows 0 loads it", place)
}
