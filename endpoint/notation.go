package endpoint

import (
	"errors"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/value"
)

// ParserOf returns what reads cells of a type as they are read from a file that has a notation.
func ParserOf(t catalog.Type, n catalog.Notation) (value.Parser, error) {
	files := driverOf("file")
	if files == nil || files.ParserOf == nil {
		return nil, errors.New("this program reads no data files: import the package file")
	}
	return files.ParserOf(t, n)
}
