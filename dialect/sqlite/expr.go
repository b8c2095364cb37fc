package sqlite

import (
	"encoding/hex"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/expr"
	"github.com/decantdb/decant/value"
)

// Lexis is how SQLite spells its tokens.
var Lexis = expr.Lexis{NameQuotes: "\"`["}

// String writes a string constant.
func String(text string) string {
	return "'" + strings.NewReplacer("'", "''", "\x00", "' || char(0) || '").Replace(text) + "'"
}

func literal(t catalog.Type, text string) string {
	switch {
	case t.Kind == catalog.Bool:
		return map[string]string{"false": "0", "true": "1"}[text]
	case t.Kind == catalog.Bytes:
		return "x'" + hex.EncodeToString([]byte(text)) + "'"
	case t.Numeric() && !value.NonFinite([]byte(text)):
		return text
	case t.Kind == catalog.Float && text != "NaN":
		return strings.Replace(text, "Infinity", "9e999", 1)
	default:
		return String(text)
	}
}

// Syntax reads expressions as people write them.
var Syntax = &expr.Syntax{
	Lexis: Lexis,
	Operators: map[string]expr.Operator{
		"||":   {Op: catalog.OpConcat, Level: expr.LevelConcat},
		"/":    {Op: catalog.OpDivide, Level: expr.LevelProduct},
		"%":    {Op: catalog.OpModulo, Level: expr.LevelProduct},
		"like": {Op: catalog.OpLikeASCII, Level: expr.LevelCompare},
	},
	Functions: map[string]expr.Function{
		"coalesce": expr.Call(catalog.OpCoalesce, 2, -1), "ifnull": expr.Call(catalog.OpCoalesce, 2, 2),
		"nullif": expr.Call(catalog.OpNullIf, 2, 2), "iif": expr.If, "abs": expr.Call(catalog.OpAbs, 1, 1),
		"length": expr.Call(catalog.OpLength, 1, 1), "octet_length": expr.Call(catalog.OpByteLength, 1, 1),
		"lower": expr.Call(catalog.OpLowerASCII, 1, 1), "upper": expr.Call(catalog.OpUpperASCII, 1, 1),
		"trim": expr.Call(catalog.OpTrim, 1, 1), "ltrim": expr.Call(catalog.OpTrimLeft, 1, 1), "rtrim": expr.Call(catalog.OpTrimRight, 1, 1),
		"substr": expr.Call(catalog.OpSubstring, 3, 3), "substring": expr.Call(catalog.OpSubstring, 3, 3),
		"replace":  expr.Call(catalog.OpReplace, 3, 3),
		"datetime": clock(catalog.OpUTCNow, catalog.OpNow), "date": clock(catalog.OpUTCToday, catalog.OpToday),
		"time": clock(catalog.OpUTCClock, catalog.OpClock), "strftime": formattedClock, "unixepoch": epoch,
		"instr": expr.Call(catalog.OpPosition, 2, 2), "json_valid": expr.Call(catalog.OpValidJSON, 1, 1),
		"json_array": expr.Empty("[]"), "json_object": expr.Empty("{}"),
	},
	// A cast makes something of any value. Only that of the seconds since 1970 is known to lose nothing.
	Cast: func(arg *catalog.Node, name string) (*catalog.Node, bool) {
		return arg, arg.Op == catalog.OpEpoch && AffinityOf(name) == AffinityInteger
	},
	Keywords: map[string]expr.Function{
		"current_timestamp": expr.Volatile(catalog.OpUTCNow), "current_date": expr.Volatile(catalog.OpUTCToday),
		"current_time": expr.Volatile(catalog.OpUTCClock),
	},
	Literal: func(tokens []expr.Token) (*catalog.Node, int) {
		// A number with a point is a float.
		if t := tokens[0]; t.Kind == expr.Number && strings.Contains(t.Text, ".") {
			if plain, err := value.AppendDecimal(nil, []byte(t.Text)); err == nil {
				return expr.Cast(expr.Leaf(catalog.OpNumber, string(plain)), catalog.Float), 1
			}
		}
		return nil, 0
	},
}

// clock reads a date function of 'now'.
func clock(utc, local catalog.Op) expr.Function {
	return func(args []*catalog.Node) *catalog.Node {
		words := make([]string, len(args))
		for i, arg := range args {
			if arg.Op != catalog.OpString {
				return nil
			}
			words[i] = strings.ToLower(arg.Text)
		}
		switch strings.Join(words, ",") {
		case "", "now", "now,subsec":
			return expr.New(utc)
		case "now,localtime":
			return expr.New(local)
		}
		return nil
	}
}

func epoch(args []*catalog.Node) *catalog.Node {
	if len(args) == 0 || len(args) == 1 && args[0].Op == catalog.OpString && strings.EqualFold(args[0].Text, "now") {
		return expr.New(catalog.OpEpoch)
	}
	return nil
}

// formattedClock reads strftime where it gives seconds, or a date and time in a form of ISO 8601. Only
// a column of moments is indifferent to that form, so the result is cast to one.
func formattedClock(args []*catalog.Node) *catalog.Node {
	if len(args) == 0 || args[0].Op != catalog.OpString {
		return nil
	}
	if args[0].Text == "%s" {
		return epoch(args[1:])
	}
	now := clock(catalog.OpUTCNow, catalog.OpNow)(args[1:])
	switch form := strings.NewReplacer("T", " ", "%f", "%S", "Z", "").Replace(args[0].Text); {
	case now == nil || form != "%Y-%m-%d %H:%M:%S":
		return nil
	case form == args[0].Text:
		return now
	default:
		return expr.Cast(now, catalog.Timestamp)
	}
}

// Spelling writes expressions.
func (d *Dialect) Spelling() *expr.Spelling {
	return &expr.Spelling{
		Ops: map[catalog.Op]string{
			catalog.OpDivide: "(%s / %s)", catalog.OpModulo: "(%s %% %s)", catalog.OpConcat: "(%s || %s)",
			catalog.OpLength: "length(%s)", catalog.OpByteLength: "length(CAST(%s AS BLOB))",
			catalog.OpLowerASCII: "lower(%s)", catalog.OpUpperASCII: "upper(%s)",
			catalog.OpTrim: "trim(%s)", catalog.OpTrimLeft: "ltrim(%s)", catalog.OpTrimRight: "rtrim(%s)",
			catalog.OpSubstring: "substr(%s, %d, %d)", catalog.OpReplace: "replace(%s, %s, %s)", catalog.OpPosition: "instr(%s, %s)",
			// Before 3.42, json_valid(NULL) is false.
			catalog.OpValidJSON: "(CASE WHEN %[1]s IS NOT NULL THEN json_valid(%[1]s) END)",
			catalog.OpYear:      "CAST(strftime('%%Y', %s) AS INTEGER)", catalog.OpMonth: "CAST(strftime('%%m', %s) AS INTEGER)", catalog.OpDay: "CAST(strftime('%%d', %s) AS INTEGER)",
		},
		Literal: literal,
		Folds:   map[catalog.Fold]string{catalog.FoldNone: "(%s COLLATE BINARY)", catalog.FoldASCII: "(%s COLLATE NOCASE)"},
		// LIKE ignores case here; GLOB minds it.
		Match: func(subject, pattern string) string {
			return subject + " GLOB " + String(strings.NewReplacer("%", "*", "_", "?", "*", "[*]", "?", "[?]", "[", "[[]").Replace(pattern))
		},
		Volatile:  volatile,
		NextValue: func(catalog.Name) string { return "" },
		IntToText: "CAST(%s AS TEXT)", ToFloat: "CAST(%s AS REAL)", ToDate: "date(%s)", BoolToInt: "%s", EnumToText: "%s", Widen: "%s",
		InexactDecimals: true,
	}
}

const randomUUID = "lower(hex(randomblob(4)) || '-' || hex(randomblob(2)) || '-4' || substr(hex(randomblob(2)), 2) || '-' || " +
	"substr('89ab', 1 + (random() & 3), 1) || substr(hex(randomblob(2)), 2) || '-' || hex(randomblob(6)))"

func volatile(op catalog.Op, t catalog.Type) string {
	text := t.Kind == catalog.Text
	local := op == catalog.OpNow && t.Kind != catalog.Instant || op == catalog.OpToday || op == catalog.OpClock
	function := "datetime"
	switch {
	case op == catalog.OpEpoch:
		return dialect.If(text || t.Numeric(), "CAST(strftime('%s', 'now') AS INTEGER)")
	case op == catalog.OpRandomUUID:
		return dialect.If(text || t.Kind == catalog.UUID, randomUUID)
	case op == catalog.OpClock || op == catalog.OpUTCClock:
		if function = "time"; !text && t.Kind != catalog.Time && t.Kind != catalog.Duration {
			return ""
		}
	case !text && !t.Dated():
		return ""
	case op == catalog.OpToday || op == catalog.OpUTCToday || t.Kind == catalog.Date:
		function = "date"
	}
	return function + "('now'" + dialect.If(local, ", 'localtime'") + ")"
}

// Understands is true: there is only one SQLite.
func (d *Dialect) Understands(string, catalog.Engine) bool { return true }
