package duckdb

import (
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/expr"
	"github.com/decantdb/decant/value"
)

var lexis = expr.Lexis{NameQuotes: `"`}

// String writes a string constant.
func String(text string) string {
	quoted := "'" + strings.ReplaceAll(text, "'", "''") + "'"
	if strings.Contains(text, "\x00") {
		return "(" + strings.ReplaceAll(quoted, "\x00", "' || chr(0) || '") + ")"
	}
	return quoted
}

func literal(t catalog.Type, text string) string {
	switch t.Kind {
	case catalog.Bool:
		return text
	case catalog.Int, catalog.Decimal:
		// A longer number with a point would be read as a float.
		if len(text) <= maxPrecision && !value.NonFinite([]byte(text)) {
			return text
		}
	case catalog.Float:
		return "CAST(" + String(text) + " AS " + dialect.If(t.Width == 32, "FLOAT") + dialect.If(t.Width != 32, "DOUBLE") + ")"
	case catalog.Bytes:
		return "unhex('" + hex.EncodeToString([]byte(text)) + "')"
	case catalog.Geometry:
		return "st_geomfromwkb(unhex('" + hex.EncodeToString([]byte(text)) + "'))"
	case catalog.Date, catalog.Timestamp, catalog.Instant:
		if moment, bc := strings.CutSuffix(text, " BC"); bc {
			day, clock, _ := strings.Cut(moment, " ")
			text = dialect.Words(day, "(BC)", clock)
		}
		text += dialect.If(t.Kind == catalog.Instant && !strings.HasSuffix(text, "infinity"), "+00")
	case catalog.Interval:
		text = string(AppendInterval(nil, []byte(text)))
	case catalog.Array:
		if list, err := value.AppendArrayJSON(nil, []byte(text), catalog.Text); err == nil {
			return "CAST(CAST(" + String(string(list)) + " AS JSON) AS VARCHAR[])"
		}
	case catalog.JSON:
		if t.Binary {
			return "CAST(" + String(text) + " AS JSON)"
		}
	}
	return String(text)
}

// Syntax reads expressions as DuckDB prints them. Unqualified sequences are taken to be in schema.
func Syntax(schema string) *expr.Syntax {
	now, uuid := expr.Volatile(catalog.OpNow), expr.Volatile(catalog.OpRandomUUID)
	return &expr.Syntax{
		Lexis: lexis,
		// Of the divisions, / gives a float, and // is read as two tokens.
		Operators: map[string]expr.Operator{
			"||":  {Op: catalog.OpConcat, Level: expr.LevelSum},
			"%":   {Op: catalog.OpModulo, Level: expr.LevelProduct},
			"~~":  {Op: catalog.OpLike, Level: expr.LevelCompare},
			"!~~": {Op: catalog.OpLike, Level: expr.LevelCompare, Negated: true},
		},
		Functions: map[string]expr.Function{
			"coalesce": expr.Call(catalog.OpCoalesce, 2, -1), "nullif": expr.Call(catalog.OpNullIf, 2, 2),
			"abs": expr.Call(catalog.OpAbs, 1, 1), "round": expr.Call(catalog.OpRound, 1, 2),
			"length": expr.Call(catalog.OpLength, 1, 1), "char_length": expr.Call(catalog.OpLength, 1, 1),
			"strlen": expr.Call(catalog.OpByteLength, 1, 1), "octet_length": expr.Call(catalog.OpByteLength, 1, 1),
			"lower": expr.Call(catalog.OpLower, 1, 1), "upper": expr.Call(catalog.OpUpper, 1, 1),
			"trim": ofSpaces(catalog.OpTrim), "ltrim": ofSpaces(catalog.OpTrimLeft), "rtrim": ofSpaces(catalog.OpTrimRight),
			"substr": expr.Call(catalog.OpSubstring, 3, 3), "substring": expr.Call(catalog.OpSubstring, 3, 3), "left": expr.Left,
			"replace": expr.Call(catalog.OpReplace, 3, 3), "strpos": expr.Call(catalog.OpPosition, 2, 2), "md5": expr.Call(catalog.OpMD5, 1, 1),
			"year": expr.Call(catalog.OpYear, 1, 1), "month": expr.Call(catalog.OpMonth, 1, 1), "day": expr.Call(catalog.OpDay, 1, 1),
			"now": now, "get_current_timestamp": now, "today": expr.Volatile(catalog.OpToday),
			"uuid": uuid, "uuidv4": uuid, "gen_random_uuid": uuid, "timezone": inUTC, "unhex": unhex, "nextval": nextValue(schema),
		},
		Keywords: map[string]expr.Function{
			"current_timestamp": now, "localtimestamp": now, "current_date": expr.Volatile(catalog.OpToday), "localtime": expr.Volatile(catalog.OpClock),
		},
		Cast: cast,
	}
}

// ofSpaces reads a trim that names the space. Without that, DuckDB takes off other blanks too.
func ofSpaces(op catalog.Op) expr.Function {
	return func(args []*catalog.Node) *catalog.Node {
		if len(args) != 2 || args[1].Op != catalog.OpString || args[1].Text != " " {
			return nil
		}
		return expr.New(op, args[0])
	}
}

func inUTC(args []*catalog.Node) *catalog.Node {
	if len(args) != 2 || args[0].Op != catalog.OpString || args[0].Text != "UTC" || args[1].Op != catalog.OpNow {
		return nil
	}
	return expr.New(catalog.OpUTCNow)
}

func unhex(args []*catalog.Node) *catalog.Node {
	if len(args) != 1 || args[0].Op != catalog.OpString {
		return nil
	}
	return expr.Leaf(catalog.OpBytes, args[0].Text)
}

func nextValue(schema string) expr.Function {
	return func(args []*catalog.Node) *catalog.Node {
		if len(args) != 1 || args[0].Op != catalog.OpString {
			return nil
		}
		name := Tokens(args[0].Text)
		return expr.NextValue(schema, name[:len(name)-1])
	}
}

// cast knows only the casts that cannot round: DuckDB rounds to integers too.
func cast(arg *catalog.Node, name string) (*catalog.Node, bool) {
	switch t := ParseType(name); {
	case arg.Op == catalog.OpNull:
		return arg, true
	case arg.Op == catalog.OpNow || arg.Op == catalog.OpUTCNow:
		return expr.Cast(arg, t.Kind), t.Dated()
	case arg.Op != catalog.OpString:
		return nil, false
	case t.Kind == catalog.Bool:
		truth, err := strconv.ParseBool(arg.Text)
		return expr.Leaf(catalog.OpBool, strconv.FormatBool(truth)), err == nil
	case t.Kind == catalog.Bytes:
		return expr.Leaf(catalog.OpBytes, hex.EncodeToString([]byte(arg.Text))), !strings.Contains(arg.Text, `\`)
	default:
		return expr.Cast(arg, t.Kind), t.Kind == catalog.Text || t.Kind == catalog.Float || t.Kind == catalog.UUID || t.Kind == catalog.Date || t.Scale == 6 && !t.Numeric()
	}
}

const upperASCII, lowerASCII = "'ABCDEFGHIJKLMNOPQRSTUVWXYZ'", "'abcdefghijklmnopqrstuvwxyz'"

// Spelling writes expressions. It has no json_valid, as DuckDB's takes NaN and trailing commas.
func (d *Dialect) Spelling() *expr.Spelling {
	toLower := "translate(%s, " + upperASCII + ", " + lowerASCII + ")"
	return &expr.Spelling{
		Ops: map[catalog.Op]string{
			catalog.OpDivide: "(%s // %s)", catalog.OpModulo: "(%s %% %s)", catalog.OpConcat: "(%s || %s)",
			catalog.OpLength: "length(%s)", catalog.OpByteLength: "octet_length(%s)",
			catalog.OpLower: "lower(%s)", catalog.OpUpper: "upper(%s)",
			catalog.OpLowerASCII: toLower, catalog.OpUpperASCII: "translate(%s, " + lowerASCII + ", " + upperASCII + ")",
			catalog.OpTrim: "trim(%s, ' ')", catalog.OpTrimLeft: "ltrim(%s, ' ')", catalog.OpTrimRight: "rtrim(%s, ' ')",
			catalog.OpSubstring: "substr(%s, %d, %d)", catalog.OpReplace: "replace(%s, %s, %s)", catalog.OpPosition: "strpos(%s, %s)", catalog.OpMD5: "md5(%s)",
			catalog.OpYear: "year(%s)", catalog.OpMonth: "month(%s)", catalog.OpDay: "day(%s)",
		},
		Literal:   literal,
		Folds:     map[catalog.Fold]string{catalog.FoldNone: `(%s COLLATE "C")`, catalog.FoldASCII: toLower},
		Match:     func(subject, pattern string) string { return subject + " LIKE " + String(pattern) },
		Volatile:  volatile,
		NextValue: d.nextValue,
		IntToText: "CAST(%s AS VARCHAR)", ToFloat: "CAST(%s AS DOUBLE)", ToDate: "CAST(%s AS DATE)", BoolToInt: "CAST(%s AS INTEGER)",
		EnumToText: "CAST(%s AS VARCHAR)", Widen: "CAST(%s AS HUGEINT)", TextBytes: "strlen(%s)",
	}
}

func (d *Dialect) nextValue(sequence catalog.Name) string {
	return "nextval(" + String(d.Qualify(sequence)) + ")"
}

func volatile(op catalog.Op, t catalog.Type) string {
	text, clock, format := t.Kind == catalog.Text, "CAST(now() AS TIMESTAMP)", "%Y-%m-%d %H:%M:%S"
	if op == catalog.OpUTCNow || op == catalog.OpUTCToday || op == catalog.OpUTCClock {
		clock = "timezone('UTC', now())"
	}
	switch op {
	case catalog.OpEpoch:
		return dialect.If(text || t.Numeric(), "(epoch_ms(now()) // 1000)")
	case catalog.OpRandomUUID:
		return dialect.If(text || t.Kind == catalog.UUID, "gen_random_uuid()")
	case catalog.OpToday, catalog.OpUTCToday:
		if format = "%Y-%m-%d"; t.Kind == catalog.Date || t.Kind == catalog.Timestamp {
			return "CAST(" + clock + " AS DATE)"
		}
	case catalog.OpClock, catalog.OpUTCClock:
		if format = "%H:%M:%S"; t.Kind == catalog.Time {
			return "CAST(" + clock + " AS TIME)"
		}
	default:
		if t.Kind == catalog.Instant {
			return "now()"
		} else if t.Dated() {
			return clock
		}
	}
	return dialect.If(text, fmt.Sprintf("strftime(%s, '%s')", clock, format))
}

// Understands is true: there is only one DuckDB.
func (d *Dialect) Understands(string, catalog.Engine) bool { return true }
