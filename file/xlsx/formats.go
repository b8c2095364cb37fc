package xlsx

import (
	"strings"

	"github.com/xuri/nfp"
)

// A numberFormat is what a cell's style says about the meaning of its number.
type numberFormat struct {
	// class is one of number, date, timestamp, clock and duration.
	class class
	// code is a format of zeros and separators, such as 00000 or 000-00, which makes a whole number a code.
	code string
	// marker means that its cell makes a row of NULLs out of an empty row.
	marker bool
}

// markerFormat shows any value as General does.
const markerFormat = `General;\-General;General;@`

func readFormats(a *archive, part string) ([]numberFormat, error) {
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Custom []format `xml:"numFmts>numFmt"`
		Cells  []format `xml:"cellXfs>xf"`
	}
	if err := a.decode(part, &styles); err != nil {
		return nil, err
	}
	custom := map[int]numberFormat{}
	for _, f := range styles.Custom {
		custom[f.ID] = parseFormat(f.Code)
	}
	formats := make([]numberFormat, len(styles.Cells))
	for i, f := range styles.Cells {
		var found bool
		if formats[i], found = custom[f.ID]; !found {
			formats[i].class = builtIn(f.ID)
		}
	}
	return formats, nil
}

// builtIn follows ECMA-376 part 1, 18.8.30. The formats from 27 to 36 and from 50 on are East Asian and Thai.
// Some of those are dates in one language and times in another, which a clock's value tells apart.
func builtIn(id int) class {
	switch id {
	case 14, 15, 16, 17, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58, 71, 72, 73, 74, 81:
		return date
	case 22, 77:
		return timestamp
	case 18, 19, 20, 21, 32, 33, 34, 35, 45, 47, 52, 53, 55, 56, 75, 76, 78, 80:
		return clock
	case 46, 79:
		return duration
	}
	return number
}

// maxFormat is more bytes than the 255 characters of Excel's longest format take.
const maxFormat = 1024

// parseFormat goes by the section for positive numbers.
func parseFormat(code string) numberFormat {
	parser := nfp.NumberFormatParser()
	sections := parser.Parse(code[:min(len(code), maxFormat)])
	if len(sections) == 0 {
		return numberFormat{}
	}
	var letters, pattern string
	plain := true
	for _, token := range sections[0].Items {
		switch token.TType {
		case nfp.TokenTypeElapsedDateTimes:
			return numberFormat{class: duration}
		case nfp.TokenTypeDateTimes:
			if !strings.Contains(token.TValue, "/") { // AM/PM
				letters += strings.ToLower(token.TValue)
			}
		case nfp.TokenTypeZeroPlaceHolder, nfp.TokenTypeLiteral:
			pattern += token.TValue
		case nfp.TokenTypeColor:
		default:
			plain = false
		}
	}
	days, hours := strings.ContainsAny(letters, "dy"), strings.ContainsAny(letters, "hs")
	switch {
	case days && hours:
		return numberFormat{class: timestamp}
	case hours:
		return numberFormat{class: clock}
	case days || strings.Contains(letters, "m"):
		return numberFormat{class: date}
	case plain && strings.HasPrefix(pattern, "0") && strings.Count(pattern, "0") > 1 && strings.Trim(pattern, "0- ") == "":
		return numberFormat{code: strings.TrimSpace(pattern)}
	}
	return numberFormat{marker: code == markerFormat}
}

// appendCode puts digits in the places of a format's zeros. Any that are left over come first.
func appendCode(dst, digits []byte, code string) []byte {
	missing := strings.Count(code, "0") - len(digits)
	if missing < 0 {
		dst, digits = append(dst, digits[:-missing]...), digits[-missing:]
	}
	for _, b := range []byte(code) {
		if b == '0' {
			if missing--; missing < 0 {
				b, digits = digits[0], digits[1:]
			}
		}
		dst = append(dst, b)
	}
	return dst
}
