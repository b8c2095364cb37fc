// Package access is the SQL of Microsoft Access, as far as UCanAccess takes it.
package access

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/dialect/standard"
	"github.com/decantdb/decant/endpoint"
)

// Name is the engine's name and its family's.
const Name = "access"

// New returns the dialect of a file format, whose version is a year such as 2003 or 2016.
func New(engine catalog.Engine) (endpoint.Dialect, error) {
	engine.Name, engine.Family = Name, Name
	return standard.Screened{Dialect: standard.Of(engine, &standard.Product{
		Title: "Access", Quoter: "[]", Legal: legal,
		// UCanAccess writes rows to the file that a savepoint has taken back.
		Traits: endpoint.Traits{MaxName: 64, FoldsNames: true, NoOnUpdate: true, NoSavepoints: true},
		Client: endpoint.Client{Command: "decant sql FILE --driver-jar UCANACCESS --file %s", Lexis: endpoint.Lexis{NameQuotes: "[`\""}, MaxRows: 1},
		Types:  types(engine.Version), Parse: parse, Choose: choose, Curious: curious, Constant: constant, Volatile: volatile, StageType: mirrored,
		// UCanAccess makes every GUID a counter, and keeps only 7 places of a SINGLE.
		Unkept:    func(catalog.Type) bool { return true },
		Collation: func(catalog.Type) catalog.Collation { return catalog.Collation{Fold: catalog.FoldCase, Pad: true} },

		Identities: true, Counter: "COUNTER", FillsNulls: true, NoChecks: true, MaxKeyParts: 10, Lasting: true,
		OnUpdate: []catalog.Action{catalog.Cascade}, OnDelete: []catalog.Action{catalog.Cascade, catalog.SetNull},
		Temporary: standard.Declare, TemporarySchema: "SESSION",
	})}, nil
}

// legal replaces what Access refuses in a name, and what UCanAccess cannot parse there.
func legal(_ catalog.ObjectKind, name string) string {
	bare := strings.TrimSpace(name)
	return strings.Map(func(r rune) rune {
		if r < 0x10000 && (unicode.IsLetter(r) || unicode.IsDigit(r)) || r == ' ' || r == '-' {
			return r
		}
		return '_'
	}, bare) + strings.Repeat("_", len(name)-len(bare))
}

func volatile(op catalog.Op, t catalog.Type) string {
	return dialect.If(t.Dated(), map[catalog.Op]string{catalog.OpNow: "Now()", catalog.OpToday: "Date()"}[op])
}

func constant(t catalog.Type, usual standard.Speller) standard.Speller {
	switch t.Kind {
	case catalog.Float:
		// UCanAccess takes an exponent for a name.
		return func(dst, text []byte) []byte {
			if number, err := strconv.ParseFloat(string(text), 64); err == nil {
				return strconv.AppendFloat(dst, number, 'f', -1, 64)
			}
			return usual(dst, text)
		}
	case catalog.Date, catalog.Timestamp:
		day, moment := standard.Between("#", " 00:00:00#"), standard.Between("#", "#")
		return func(dst, text []byte) []byte {
			if bytes.IndexByte(text, '.') >= 0 {
				return usual(dst, text)
			} else if bytes.IndexByte(text, ':') >= 0 {
				return moment(dst, text)
			}
			return day(dst, text)
		}
	case catalog.Text:
		return new(dialect.Escapes).Append
	}
	return usual
}
