package expr

import (
	"fmt"
	"slices"

	"github.com/decantdb/decant/catalog"
)

// Syntax says what the words of one engine's expressions mean.
type Syntax struct {
	Lexis
	// Operators holds infix operators beyond the standard comparisons, + - and *, by lower-case spelling.
	Operators map[string]Operator
	// Functions holds functions by lower-case name, and Keywords those that need no parentheses.
	Functions, Keywords map[string]Function
	// Cast gives the meaning of arg::name and CAST(arg AS name). ok is false if none is known.
	Cast func(arg *catalog.Node, name string) (_ *catalog.Node, ok bool)
	// Literal, if set, may take a constant that only this engine has from the
	// start of tokens. It returns the number of tokens used.
	Literal func(tokens []Token) (*catalog.Node, int)
}

// An Operator stands between two operands.
type Operator struct {
	Op    catalog.Op
	Level Level
	// Negated wraps the result in NOT.
	Negated bool
}

// A Level is how tightly an operator binds.
type Level int

// The levels, loosest first.
const (
	levelOr Level = iota + 1
	levelAnd
	levelNot
	LevelCompare
	LevelSum
	LevelProduct
	LevelConcat
	levelSign
)

// A Function gives the meaning of a call, or nil if these arguments have none that is known.
type Function func(args []*catalog.Node) *catalog.Node

// Call makes a Function for an Op that takes from least to most arguments. A negative most means any number.
func Call(op catalog.Op, least, most int) Function {
	return func(args []*catalog.Node) *catalog.Node {
		if len(args) < least || most >= 0 && len(args) > most {
			return nil
		}
		return New(op, args...)
	}
}

// Volatile makes a Function for a clock or a random value. A precision is
// dropped: the column's own applies.
func Volatile(op catalog.Op) Function {
	return func([]*catalog.Node) *catalog.Node { return New(op) }
}

// Left is the Function for the first so many characters.
func Left(args []*catalog.Node) *catalog.Node {
	if len(args) != 2 {
		return nil
	}
	return New(catalog.OpSubstring, args[0], Leaf(catalog.OpNumber, "1"), args[1])
}

// If is the Function for a condition and the results for true and for otherwise.
func If(args []*catalog.Node) *catalog.Node { return Call(catalog.OpCase, 3, 3)(args) }

// Reversed makes a Function that takes its arguments in the other order.
func Reversed(f Function) Function {
	return func(args []*catalog.Node) *catalog.Node {
		slices.Reverse(args)
		return f(args)
	}
}

// CastTo makes the Function that turns its one argument into a kind.
func CastTo(kind catalog.Kind) Function {
	return func(args []*catalog.Node) *catalog.Node {
		if len(args) != 1 {
			return nil
		}
		return Cast(args[0], kind)
	}
}

// Empty makes the Function that builds a JSON document, which has a known meaning only without arguments.
func Empty(document string) Function {
	return func(args []*catalog.Node) *catalog.Node {
		if len(args) > 0 {
			return nil
		}
		return Leaf(catalog.OpString, document)
	}
}

// same is true if a and b are equal or both NULL, and otherwise false.
func same(a, b *catalog.Node) *catalog.Node {
	if c := Constant(b); c != nil && c.Op == catalog.OpNull {
		return New(catalog.OpIsNull, a)
	}
	return New(catalog.OpCoalesce, New(catalog.OpEqual, a, b), New(catalog.OpAnd, New(catalog.OpIsNull, a), New(catalog.OpIsNull, b)))
}

// NextValue makes the node that draws from the sequence that name spells, in schema unless it is qualified.
func NextValue(schema string, name []Token) *catalog.Node {
	if len(name) == 3 && name[1].Is(".") {
		schema, name = name[0].Text, name[2:]
	}
	if len(name) != 1 {
		return nil
	}
	return &catalog.Node{Op: catalog.OpNextValue, Text: name[0].Text, Args: []*catalog.Node{Leaf(catalog.OpString, schema)}}
}

// SequenceOf returns the sequence that e does nothing but draw from.
func SequenceOf(e *catalog.Expr) (_ catalog.Name, ok bool) {
	if e == nil || e.Tree == nil || e.Tree.Op != catalog.OpNextValue {
		return catalog.Name{}, false
	}
	return catalog.Name{Schema: e.Tree.Args[0].Text, Name: e.Tree.Text}, true
}

// CounterOf returns what numbers a column: its identity's counter, or the sequence that its default draws from.
func CounterOf(in *catalog.Catalog, c *catalog.Column) *catalog.Sequence {
	if c.Identity != nil {
		return &c.Identity.Counter
	}
	if name, ok := SequenceOf(c.Default); ok && c.Type.Numeric() {
		for _, q := range in.Sequences {
			if q.Name == name {
				return q
			}
		}
	}
	return nil
}

// RenameColumns returns a copy of a tree, which may be nil, with other names for its columns.
func RenameColumns(n *catalog.Node, rename func(string) string) *catalog.Node {
	if n == nil {
		return nil
	}
	out := *n
	if out.Args = nil; n.Op == catalog.OpColumn {
		out.Text = rename(n.Text)
	}
	for _, arg := range n.Args {
		out.Args = append(out.Args, RenameColumns(arg, rename))
	}
	return &out
}

// New makes a node.
func New(op catalog.Op, args ...*catalog.Node) *catalog.Node {
	return &catalog.Node{Op: op, Args: args}
}

// Leaf makes a node that is a constant or a name.
func Leaf(op catalog.Op, text string) *catalog.Node { return &catalog.Node{Op: op, Text: text} }

// Cast makes a node that turns arg into another kind.
func Cast(arg *catalog.Node, kind catalog.Kind) *catalog.Node {
	return &catalog.Node{Op: catalog.OpCast, Text: string(kind), Args: []*catalog.Node{arg}}
}

// Constant returns the leaf that n is, under any casts, or nil if n is not a constant.
func Constant(n *catalog.Node) *catalog.Node {
	for n != nil && n.Op == catalog.OpCast {
		n = n.Args[0]
	}
	if n == nil {
		return nil
	}
	switch n.Op {
	case catalog.OpNull, catalog.OpBool, catalog.OpNumber, catalog.OpString, catalog.OpBytes:
		return n
	default:
		return nil
	}
}

// refusal ends a parse or a translation. Both recurse deeply and have nothing to
// undo, so they panic with it, and their entry points turn it into an error.
type refusal struct{ error }

func refuse(format string, args ...any) { panic(refusal{fmt.Errorf(format, args...)}) }

func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case refusal:
		*err = r.error
	default:
		panic(r)
	}
}
