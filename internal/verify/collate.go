package verify

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
)

// collated makes a form of text take as one what a collation does, as far as its fold and padding tell.
func collated(f form, collation catalog.Collation) form {
	if !f.hashed || collation.Fold == catalog.FoldNone && !collation.Pad {
		return f
	}
	exact := f.canonical
	if exact == nil {
		exact = func(dst []byte, c *batch.Column, i int) []byte { return append(dst, c.Bytes(i)...) }
	}
	fold := func(r rune) rune {
		switch {
		case collation.Fold == catalog.FoldNone, collation.Fold == catalog.FoldASCII && r > unicode.MaxASCII:
			return r
		case collation.Fold == catalog.FoldAccents && unicode.Is(unicode.Mn, r):
			return -1
		}
		return unicode.ToLower(r)
	}
	var text []byte
	f.canonical = func(dst []byte, c *batch.Column, i int) []byte {
		if text = exact(text[:0], c, i); collation.Pad {
			text = bytes.TrimRight(text, " ")
		}
		if !utf8.Valid(text) {
			return append(dst, text...)
		}
		if collation.Fold == catalog.FoldAccents {
			text = norm.NFD.Bytes(text)
		}
		return append(dst, bytes.Map(fold, text)...)
	}
	return f
}
