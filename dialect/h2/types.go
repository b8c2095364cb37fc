package h2

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/dialect/standard"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/expr"
)

// Unlimited is the length of a VARCHAR that has none, and MaxDigits the precision of such a number.
const Unlimited, MaxDigits = 1_000_000_000, 100_000

func types(version catalog.Version) standard.Types {
	longest := int64(Unlimited)
	if !version.AtLeast(2, 1, 214) {
		longest = 1 << 20
	}
	return standard.Types{
		{Code: standard.Boolean, Name: "BOOLEAN"}, {Code: standard.SmallInt, Name: "SMALLINT"}, {Code: standard.Integer, Name: "INTEGER"}, {Code: standard.BigInt, Name: "BIGINT"},
		{Code: standard.Numeric, Name: "NUMERIC", Most: MaxDigits, Scale: MaxDigits, Sized: true}, {Code: standard.Real, Name: "REAL"}, {Code: standard.Double, Name: "DOUBLE PRECISION"},
		{Code: standard.Char, Name: "CHARACTER", Most: longest, Sized: true}, {Code: standard.VarChar, Name: "CHARACTER VARYING", Most: longest, Sized: true},
		{Code: standard.VarChar, Name: "VARCHAR_IGNORECASE", Most: longest, Sized: true}, {Code: standard.Clob, Name: "CHARACTER LARGE OBJECT"},
		{Code: standard.VarBinary, Name: "BINARY VARYING", Most: longest, Sized: true}, {Code: standard.Blob, Name: "BINARY LARGE OBJECT"}, {Code: standard.VarBinary, Name: "JAVA_OBJECT"},
		{Code: standard.Date, Name: "DATE"}, {Code: standard.Time, Name: "TIME", Scale: 9, Sized: true}, {Code: standard.Timestamp, Name: "TIMESTAMP", Scale: 9, Sized: true},
		{Code: standard.TimestampWithZone, Name: "TIMESTAMP() WITH TIME ZONE", Scale: 9, Sized: true},
	}
}

var (
	array   = regexp.MustCompile(`(?is)^(.*\S)\s+ARRAY(\[\d+\])?$`)
	seconds = regexp.MustCompile(`(?i)SECOND\s*(?:\((?:\d+,\s*)?(\d)\))?$`)
	plain   = standard.Of(catalog.Engine{}, &standard.Product{Types: types(nil)})
)

func parse(name dialect.TypeName, t *catalog.Type) {
	of := func(kind catalog.Kind) { *t = catalog.Type{Kind: kind, Native: t.Native} }
	switch element := array.FindStringSubmatch(t.Native); {
	case element != nil:
		parseArray(t, element[1])
	case name.Base == "tinyint":
		t.Width = 8
	case name.Base == "decfloat":
		of(catalog.Decimal)
		t.Holds = catalog.NonFinite
	case t.Kind == catalog.Decimal && t.Precision == 0:
		t.Precision = MaxDigits
	case t.Kind == catalog.Float:
		t.Holds = catalog.NonFinite
	case t.Dated():
		t.Bounds, t.Holds = catalog.Bounds{}, catalog.FarYears
	case t.Length >= Unlimited:
		t.Length = 0
	case name.Base == "uuid":
		of(catalog.UUID)
	case name.Base == "json":
		of(catalog.JSON)
		t.Binary, t.Holds = true, catalog.NUL
	case name.Base == "geometry":
		of(catalog.Geometry)
		if t.SRID = name.Arg(1, 0); len(name.Args) > 0 && !strings.EqualFold(name.Args[0], "geometry") {
			t.Shape = strings.ToLower(strings.ReplaceAll(name.Args[0], " ", ""))
		}
	case name.Base == "enum":
		of(catalog.Enum)
		t.Labels = labels(t.Native)
	case strings.HasPrefix(name.Base, "interval"):
		parseInterval(t)
	}
}

// parseArray leaves an array whose elements H2 does not convert from text as Other.
func parseArray(t *catalog.Type, native string) {
	element := plain.ParseType(native)
	parse(dialect.SplitType(native), &element)
	if *t = (catalog.Type{Kind: catalog.Other, Native: t.Native}); element.Numeric() || element.Kind == catalog.Text || element.Kind == catalog.Bool || element.Kind == catalog.UUID {
		t.Kind, t.Elem, t.Flat = catalog.Array, &element, true
	}
}

func parseInterval(t *catalog.Type) {
	// Those without seconds, and those of only years, cut what is finer.
	upper := strings.ToUpper(t.Native)
	if t.Kind = catalog.Duration; strings.Contains(upper, "YEAR") || strings.Contains(upper, "MONTH") {
		t.Kind, t.Rounds = catalog.Interval, !strings.Contains(upper, "MONTH")
	} else if m := seconds.FindStringSubmatch(t.Native); m != nil {
		if t.Scale, t.Rounds = catalog.MicroScale, false; m[1] != "" && (strings.Contains(upper, " TO ") || strings.Contains(m[0], ",")) {
			t.Scale = int(m[1][0] - '0')
		}
	}
}

func labels(native string) (labels []string) {
	tokens, _ := expr.Lexis{}.Tokens(native) // H2 has printed it, or will refuse it
	for i, token := range tokens {
		if token.Kind == expr.String && tokens[i-1].Is("&") {
			labels = append(labels, standard.Unescaped(token.Text))
		} else if token.Kind == expr.String {
			labels = append(labels, token.Text)
		}
	}
	return labels
}

// unkept is true of rows and of other arrays, whose text H2 cannot read back.
func unkept(t catalog.Type) bool {
	return t.Kind == catalog.Other && (array.MatchString(t.Native) || strings.HasPrefix(strings.ToUpper(t.Native), "ROW"))
}

func collation(t catalog.Type) catalog.Collation {
	if strings.Contains(strings.ToUpper(t.Native), "IGNORECASE") {
		return catalog.Collation{Fold: catalog.FoldCase}
	}
	return catalog.Collation{Pad: t.Fixed}
}

func choose(d *standard.Dialect, c endpoint.ColumnRequest) (m endpoint.Mapping) {
	long := d.Engine().Version.AtLeast(2, 1, 214)
	switch t := c.Column.Type; {
	case t.Kind == catalog.Int && t.Width == 8 && !t.Unsigned:
		return d.Native("TINYINT")
	case t.Kind == catalog.Decimal && t.Precision == 0:
		return dialect.Noted(d.Native("DECFLOAT"), "numbers lose the zeros at their end")
	case t.Kind == catalog.UUID:
		return d.Native("UUID")
	case t.Kind == catalog.JSON && t.Binary && long:
		return d.Native("JSON")
	case t.Kind == catalog.Duration:
		return d.Native(fmt.Sprintf("INTERVAL HOUR(18) TO SECOND(%d)", t.Scale))
	case t.Kind == catalog.Text && c.Insensitive && c.Column.Collation.Fold != catalog.FoldNone && long:
		return d.Native("VARCHAR_IGNORECASE" + dialect.If(t.Length > 0 && t.Length < Unlimited/2, fmt.Sprintf("(%d)", 2*t.Length)))
	case t.Kind == catalog.Text && t.Length == 0 && long:
		return d.Native("CHARACTER VARYING")
	case t.Kind == catalog.Bytes && t.Length == 0 && long:
		return d.Native("BINARY VARYING")
	}
	return m
}
