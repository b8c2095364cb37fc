package csv

import (
	"fmt"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/file/internal/notation"
)

// A nullWord is the first cell of a column that is, without quotes, what some program writes for NULL.
type nullWord struct {
	text string
	at   notation.Place
}

// mayBeNullWord is quick to rule out nearly all cells: such words are short, and end in a letter.
func mayBeNullWord(c *cell) bool {
	n := len(c.text)
	return n > 1 && n <= len("NULL") && c.text[n-1] > '9' && !c.quoted
}

// note keeps the first such word, but \N before any other.
func (w *nullWord) note(text []byte, at notation.Place) {
	if (w.text == "" || w.text != escapedNull && string(text) == escapedNull) && notation.IsNullWord(text) {
		*w = nullWord{string(text), at}
	}
}

const escapedNull = `\N`

// refuseNullWords asks what such words mean where they alone keep a column text. \N is a doubt in any column, as it comes with escapes.
func refuseNullWords(fields []batch.Field, words []nullWord, readings []*notation.Reading) error {
	for i, w := range words {
		switch {
		case w.text == escapedNull:
			return fmt.Errorf(`column %q: \N in %s is how MySQL and PostgreSQL write NULL: give --format copy for the backslash escapes of `+
				`mysqldump --tab and COPY, --null '\N' for a file without them, or --null '' to keep it as text`, fields[i].Name, w.at)
		case w.text != "" && readings[i].Gapped:
			return fmt.Errorf("column %q: %s in %s, among values of one type, may be NULL or text; choose with --null '%[2]s', or keep it with a --cast to text", fields[i].Name, w.text, w.at)
		}
	}
	return nil
}
