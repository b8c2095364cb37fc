package expr

import (
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
)

// This file reads names, calls, casts and arrays.

func (p *parser) name() *catalog.Node {
	t := p.next()
	name := strings.ToLower(t.Text)
	if p.accept("(") {
		return p.arguments(name)
	}
	if call, ok := p.Keywords[name]; ok && t.Kind == Word {
		return call(nil)
	}
	n := p.resolve(t)
	if n == nil {
		refuse("it uses %s, which has no known equivalent", t.Text)
	}
	return n
}

// arguments reads the rest of a call, in whose parentheses standard SQL may have words in place of commas.
func (p *parser) arguments(name string) *catalog.Node {
	var args []*catalog.Node
	switch {
	case name == "cast":
		arg := p.expression(0)
		p.expect("as")
		n := p.cast(arg, p.typeName())
		p.expect(")")
		return n
	case p.Functions[name] == nil:
		refuse("%s() has no known equivalent", name)
	case name == "trim" && p.accept("both"):
		p.expect("from")
	case name == "extract":
		args = append(args, Leaf(catalog.OpString, p.next().Text))
		p.expect("from")
	case name == "position":
		args = append(args, p.expression(LevelCompare))
		p.expect("in")
	}
	return p.call(name, append(args, p.list(")")...))
}

func (p *parser) call(name string, args []*catalog.Node) (n *catalog.Node) {
	if function := p.Functions[name]; function != nil {
		n = function(args)
	}
	if n == nil {
		refuse("%s() has no known equivalent with these arguments", name)
	}
	return n
}

func (p *parser) cast(arg *catalog.Node, name string) *catalog.Node {
	n, ok := p.Cast(arg, name)
	if !ok {
		refuse("a cast to %s has no known equivalent", name)
	}
	return n
}

func (p *parser) typeName() string {
	name := p.next().Text
	for {
		switch t := p.peek(); {
		case t.Is("."):
			name += p.next().Text + p.next().Text
		case t.Is("["), t.Is("]"):
			if t.Is("]") && !strings.HasSuffix(name, "[") {
				return name
			}
			name += p.next().Text
		case t.Is("("):
			for !strings.HasSuffix(name, ")") && p.peek().Kind != End {
				name += p.next().Text
			}
		case slices.ContainsFunc([]string{"varying", "precision", "with", "without", "time", "zone"}, t.Is):
			name += " " + p.next().Text
		default:
			return name
		}
	}
}

var elementEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// arrayConstant reads ARRAY[...] as the canonical text of an array.
func (p *parser) arrayConstant() *catalog.Node {
	var elements []string
	for _, item := range p.array() {
		switch c := Constant(item); {
		case c == nil || c.Op == catalog.OpBytes || c.Op == catalog.OpBool || strings.HasPrefix(c.Text, "{"):
			refuse("it builds an array from more than plain constants")
		case c.Op == catalog.OpNull:
			elements = append(elements, "NULL")
		default:
			elements = append(elements, `"`+elementEscaper.Replace(c.Text)+`"`)
		}
	}
	return Leaf(catalog.OpString, "{"+strings.Join(elements, ",")+"}")
}
