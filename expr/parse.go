package expr

import (
	"encoding/hex"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/value"
)

// maxNodes bounds the size, and with it the depth, of a tree.
const maxNodes = 20_000

// A budget counts nodes, and refuses an expression that has too many.
type budget int

func (b *budget) spend() {
	if *b++; *b > maxNodes {
		refuse("the expression has more than %d terms", maxNodes)
	}
}

var standardOperators = map[string]Operator{
	"or": {Op: catalog.OpOr, Level: levelOr}, "and": {Op: catalog.OpAnd, Level: levelAnd},
	"=": {Op: catalog.OpEqual, Level: LevelCompare}, "==": {Op: catalog.OpEqual, Level: LevelCompare},
	"<>": {Op: catalog.OpUnequal, Level: LevelCompare}, "!=": {Op: catalog.OpUnequal, Level: LevelCompare},
	"<": {Op: catalog.OpLess, Level: LevelCompare}, "<=": {Op: catalog.OpAtMost, Level: LevelCompare},
	">": {Op: catalog.OpGreater, Level: LevelCompare}, ">=": {Op: catalog.OpAtLeast, Level: LevelCompare},
	"+": {Op: catalog.OpAdd, Level: LevelSum}, "-": {Op: catalog.OpSubtract, Level: LevelSum},
	"*": {Op: catalog.OpMultiply, Level: LevelProduct},
}

// A Resolver gives the meaning of a name, or nil if it has none.
type Resolver func(name Token) *catalog.Node

// Columns resolves names to the columns of t, without case if no name matches exactly.
func Columns(t *catalog.Table) Resolver {
	return func(name Token) *catalog.Node {
		i := slices.IndexFunc(t.Columns, func(c *catalog.Column) bool { return c.Name == name.Text })
		if i < 0 {
			i = slices.IndexFunc(t.Columns, func(c *catalog.Column) bool { return strings.EqualFold(c.Name, name.Text) })
		}
		if i < 0 {
			return nil
		}
		return Leaf(catalog.OpColumn, t.Columns[i].Name)
	}
}

// Parse reads sql. What it does not understand it keeps as native text, with the reason.
func (s *Syntax) Parse(sql string, resolve Resolver) *catalog.Expr {
	tree, err := s.parse(sql, resolve)
	if err != nil {
		return &catalog.Expr{SQL: sql, Unknown: err.Error()}
	}
	return &catalog.Expr{SQL: sql, Tree: tree}
}

func (s *Syntax) parse(sql string, resolve Resolver) (_ *catalog.Node, err error) {
	tokens, err := s.Tokens(sql)
	if err != nil {
		return nil, err
	}
	defer catch(&err)
	p := &parser{Syntax: s, tokens: tokens, resolve: resolve}
	tree := p.expression(0)
	if p.peek().Kind != End {
		p.unknown()
	}
	// BETWEEN and CASE repeat an operand, so nesting them doubles a tree at each level.
	var size budget
	tree.Walk(func(*catalog.Node) { size.spend() })
	return tree, nil
}

type parser struct {
	*Syntax
	tokens  []Token
	resolve Resolver
	nodes   budget
}

func (p *parser) peek() Token { return p.tokens[0] }

func (p *parser) next() Token {
	t := p.tokens[0]
	if t.Kind != End {
		p.tokens = p.tokens[1:]
	}
	return t
}

func (p *parser) accept(text string) bool {
	found := p.peek().Is(text)
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.unknown()
	}
}

func (p *parser) unknown() {
	if p.peek().Kind == End {
		refuse("the expression ends too early")
	}
	refuse("it uses %s, which has no known equivalent", p.peek().Text)
}

func (p *parser) operator() (Operator, bool) {
	t := p.peek()
	if t.Kind != Word && t.Kind != Symbol {
		return Operator{}, false
	}
	name := strings.ToLower(t.Text)
	if op, ok := p.Operators[name]; ok {
		return op, true
	}
	op, ok := standardOperators[name]
	return op, ok
}

// expression reads operators that bind more tightly than outer.
func (p *parser) expression(outer Level) *catalog.Node {
	left, compared := p.prefixed(), false
	for {
		op, ok := p.operator()
		if !ok && slices.ContainsFunc([]string{"is", "not", "in", "between", "isnull", "notnull", "<=>"}, p.peek().Is) {
			op, ok = Operator{Level: LevelCompare}, true
		}
		switch {
		case !ok || op.Level <= outer:
			return left
		case op.Level != LevelCompare:
			p.next()
			left = New(op.Op, left, p.expression(op.Level))
		case compared:
			refuse("engines group a chain of comparisons differently")
		default:
			left, compared = p.comparison(left), true
		}
	}
}

func not(negated bool, n *catalog.Node) *catalog.Node {
	if negated {
		return New(catalog.OpNot, n)
	}
	return n
}

func (p *parser) comparison(left *catalog.Node) *catalog.Node {
	switch {
	case p.accept("isnull"):
		return New(catalog.OpIsNull, left)
	case p.accept("notnull"):
		return not(true, New(catalog.OpIsNull, left))
	case p.accept("is"):
		negated := p.accept("not")
		return not(negated, p.is(left))
	case p.accept("<=>"):
		return same(left, p.expression(LevelCompare))
	}
	negated := p.accept("not")
	switch {
	case p.accept("null"):
		return not(true, New(catalog.OpIsNull, left))
	case p.accept("in"):
		p.expect("(")
		return not(negated, New(catalog.OpIn, append([]*catalog.Node{left}, p.list(")")...)...))
	case p.accept("between"):
		low := p.expression(LevelCompare)
		p.expect("and")
		high := p.expression(LevelCompare)
		return not(negated, New(catalog.OpAnd, New(catalog.OpAtLeast, left, low), New(catalog.OpAtMost, left, high)))
	}
	op, ok := p.operator()
	if !ok || op.Level != LevelCompare {
		p.unknown()
	}
	p.next()
	if op.Op == catalog.OpEqual && p.accept("any") || op.Op == catalog.OpUnequal && p.accept("all") {
		return not(op.Op == catalog.OpUnequal, New(catalog.OpIn, append([]*catalog.Node{left}, p.array()...)...))
	}
	return not(negated != op.Negated, New(op.Op, left, p.expression(LevelCompare)))
}

// is reads what follows IS or IS NOT.
func (p *parser) is(left *catalog.Node) *catalog.Node {
	no := Leaf(catalog.OpBool, "false")
	switch {
	case p.accept("true"):
		return New(catalog.OpCoalesce, not(true, not(true, left)), no)
	case p.accept("false"):
		return New(catalog.OpCoalesce, not(true, left), no)
	case p.accept("unknown"):
		return New(catalog.OpIsNull, left)
	case p.accept("distinct"):
		p.expect("from")
		return not(true, same(left, p.expression(LevelCompare)))
	case p.peek().Is("json") || p.peek().Is("document") || p.peek().Is("normalized"):
		p.unknown()
	}
	return same(left, p.expression(LevelCompare))
}

// array reads ARRAY[...] inside any parentheses and casts.
func (p *parser) array() (items []*catalog.Node) {
	if p.accept("(") {
		items = p.array()
		p.expect(")")
	} else {
		p.expect("array")
		p.expect("[")
		items = p.list("]")
	}
	for p.accept("::") {
		name := strings.TrimSuffix(p.typeName(), "[]")
		for i, item := range items {
			items[i] = p.cast(item, name)
		}
	}
	return items
}

func (p *parser) list(closer string) (items []*catalog.Node) {
	for !p.accept(closer) {
		if len(items) > 0 {
			p.expect(",")
		}
		items = append(items, p.expression(0))
	}
	return items
}

func (p *parser) prefixed() *catalog.Node {
	p.nodes.spend()
	switch {
	case p.accept("not"):
		return New(catalog.OpNot, p.expression(levelNot))
	case p.accept("!"):
		return New(catalog.OpNot, p.expression(levelSign))
	case p.accept("+"):
		return p.expression(levelSign)
	case p.accept("-"):
		arg := p.expression(levelSign)
		if c := Constant(arg); c != nil && c.Op == catalog.OpNumber && !strings.HasPrefix(c.Text, "-") {
			c.Text = "-" + c.Text
			return arg
		}
		return New(catalog.OpNegate, arg)
	}
	n := p.primary()
	for p.accept("::") {
		n = p.cast(n, p.typeName())
	}
	if p.accept("at") {
		p.expect("time")
		p.expect("zone")
		return p.call("timezone", []*catalog.Node{p.prefixed(), n})
	}
	return n
}

func (p *parser) primary() *catalog.Node {
	if p.Literal != nil {
		if n, used := p.Literal(p.tokens); n != nil {
			p.tokens = p.tokens[used:]
			return n
		}
	}
	switch t := p.peek(); {
	case t.Kind == String:
		return Leaf(catalog.OpString, p.next().Text)
	case t.Kind == Number:
		return p.number()
	case t.Kind == Hex:
		if _, err := hex.DecodeString(t.Text); err != nil {
			p.unknown()
		}
		return Leaf(catalog.OpBytes, p.next().Text)
	case p.accept("("):
		n := p.expression(0)
		p.expect(")")
		return n
	case p.accept("null"):
		return New(catalog.OpNull)
	case t.Is("true") || t.Is("false"):
		return Leaf(catalog.OpBool, strings.ToLower(p.next().Text))
	case p.accept("case"):
		return p.choice()
	case t.Is("array") && p.tokens[1].Is("["):
		return p.arrayConstant()
	case t.Kind == Word || t.Kind == Quoted:
		return p.name()
	}
	p.unknown()
	return nil
}

func (p *parser) number() *catalog.Node {
	plain, err := value.AppendDecimal(nil, []byte(p.peek().Text))
	if err != nil {
		p.unknown()
	}
	n := Leaf(catalog.OpNumber, string(plain))
	if strings.ContainsAny(p.next().Text, "eE") {
		return Cast(n, catalog.Float)
	}
	return n
}

// choice reads the rest of a CASE.
func (p *parser) choice() *catalog.Node {
	var subject *catalog.Node
	if !p.peek().Is("when") {
		subject = p.expression(0)
	}
	n := New(catalog.OpCase)
	for p.accept("when") {
		condition := p.expression(0)
		if subject != nil {
			condition = New(catalog.OpEqual, subject, condition)
		}
		p.expect("then")
		n.Args = append(n.Args, condition, p.expression(0))
	}
	otherwise := New(catalog.OpNull)
	if p.accept("else") {
		otherwise = p.expression(0)
	}
	p.expect("end")
	n.Args = append(n.Args, otherwise)
	return n
}
