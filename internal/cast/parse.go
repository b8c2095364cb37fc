package cast

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/expr"
	"github.com/decantdb/decant/internal/convert"
	"github.com/decantdb/decant/job"
)

// maxRuleBytes bounds a text, and with it how deeply its guards nest.
const maxRuleBytes = 64 << 10

// Parse reads rules. Each text may hold several, with commas between them.
func Parse(texts []string) ([]*Rule, error) {
	var rules []*Rule
	for _, text := range texts {
		if len(text) > maxRuleBytes {
			return nil, job.Usagef("--cast takes at most %d bytes at a time", maxRuleBytes)
		}
		tokens, err := expr.Lexis{NameQuotes: `"`}.Tokens(text)
		p := &parser{text: text, tokens: tokens, err: err}
		for more := err == nil; more; more = p.accept(",") {
			rules = append(rules, p.rule())
		}
		if p.err == nil && p.peek().Kind != expr.End {
			p.fail("a guard, to, drop, keep, set not null or using")
		}
		if p.err != nil {
			return nil, job.Usagef("--cast %q: %v", text, p.err)
		}
	}
	return rules, nil
}

// A parser keeps its first error, and then stands at the end of the text.
type parser struct {
	text   string
	tokens []expr.Token
	// stop is where the last token that was taken ends.
	stop int
	err  error
}

func (p *parser) peek() expr.Token { return p.tokens[0] }

func (p *parser) next() expr.Token {
	t := p.peek()
	if t.Kind != expr.End {
		p.tokens, p.stop = p.tokens[1:], t.Stop
	}
	return t
}

// accept takes a phrase of words, or none of it.
func (p *parser) accept(phrase string) bool {
	words := strings.Fields(phrase)
	if len(words) >= len(p.tokens) || !slices.EqualFunc(p.tokens[:len(words)], words, expr.Token.Is) {
		return false
	}
	for range words {
		p.next()
	}
	return true
}

func (p *parser) fail(expected string) {
	if t := p.peek(); t.Kind == expr.End {
		p.refuse("expected %s at the end", expected)
	} else {
		p.refuse("expected %s at position %d, not %q", expected, t.Start+1, t.Text)
	}
}

func (p *parser) refuse(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
	p.tokens = p.tokens[len(p.tokens)-1:]
}

func (p *parser) rule() *Rule {
	r, start := &Rule{}, p.peek().Start
	switch {
	case p.accept("type"):
		r.Type = p.typeName()
		if size := dialect.SplitType(r.Type).Args; size != nil {
			r.guards = append(r.guards, func(c *catalog.Column) bool { return slices.Equal(size, dialect.SplitType(c.Type.Native).Args) })
		}
		if unsigned(r.Type) {
			r.guards = append(r.guards, isUnsigned)
		}
	case p.accept("column"):
		r.Column = []string{p.name()}
		for len(r.Column) < 3 && p.accept(".") {
			r.Column = append(r.Column, p.name())
		}
		if len(r.Column) < 2 {
			p.fail("TABLE.COLUMN, with unusual names in double quotes,")
		}
	default:
		p.fail(`"type" or "column"`)
	}
	for p.guard(r) {
	}
	acts := false
	for p.action(r) {
		acts = true
	}
	if !acts {
		p.fail("to, drop, keep, set not null or using")
	}
	r.Text = p.text[start:max(start, p.stop)]
	return r
}

func (p *parser) name() string {
	if k := p.peek().Kind; k != expr.Word && k != expr.Quoted && k != expr.Number {
		p.fail("a name")
	}
	return p.next().Text
}

// typeName reads a type in double quotes, or its words up to the next clause.
func (p *parser) typeName() string {
	if t := p.peek(); t.Kind == expr.Quoted && strings.TrimSpace(t.Text) != "" {
		return p.next().Text
	} else if t.Kind != expr.Word {
		p.fail("a type")
	}
	start, depth := p.peek().Start, 0
	for t := p.peek(); t.Kind != expr.End; t = p.peek() {
		ends := slices.ContainsFunc([]string{",", "when", "and", "to", "drop", "keep", "using"}, t.Is) ||
			t.Is("set") && p.tokens[1].Is("not") || t.Is("with") && p.tokens[1].Is("extra")
		if ends && depth == 0 {
			break
		}
		if p.next(); t.Is("(") {
			depth++
		} else if t.Is(")") {
			depth--
		}
	}
	if p.stop <= start || depth != 0 {
		p.fail("a type")
		return ""
	}
	return p.text[start:p.stop]
}

func unsigned(native string) bool {
	return slices.Contains(strings.Fields(dialect.SplitType(native).Base), "unsigned")
}

func isUnsigned(c *catalog.Column) bool { return unsigned(c.Type.Native) }

func (p *parser) guard(r *Rule) bool {
	var g guard
	switch {
	case p.accept("with extra auto_increment"):
		r.withIdentity = true
	case p.accept("with extra on update current timestamp"):
		r.withOnUpdate = true
	case p.accept("when unsigned"):
		g = isUnsigned
	case p.accept("when signed"):
		g = func(c *catalog.Column) bool { return !isUnsigned(c) }
	case p.accept("and not null"):
		g = func(c *catalog.Column) bool { return c.NotNull }
	case p.accept("when default"):
		if k := p.peek().Kind; k != expr.String && k != expr.Quoted {
			p.fail("a default in quotes")
		}
		want := p.next().Text
		g = func(c *catalog.Column) bool {
			if c.Default == nil {
				return false
			}
			constant := expr.Constant(c.Default.Tree)
			return constant != nil && constant.Text == want || strings.EqualFold(c.Default.SQL, want)
		}
	case p.accept("when"):
		test := p.test()
		g = func(c *catalog.Column) bool {
			size := dialect.SplitType(c.Type.Native)
			return size.Arg(0, -1) >= 0 && test(size)
		}
	default:
		return false
	}
	if g != nil {
		r.guards = append(r.guards, g)
	}
	return true
}

type test func(size dialect.TypeName) bool

var comparisons = map[string]func(a, b int) bool{
	"=": func(a, b int) bool { return a == b }, "/=": func(a, b int) bool { return a != b },
	"<": func(a, b int) bool { return a < b }, "<=": func(a, b int) bool { return a <= b },
	">": func(a, b int) bool { return a > b }, ">=": func(a, b int) bool { return a >= b },
}

// test reads a condition on precision and scale, such as (and (= 12 precision) (< 0 scale)).
func (p *parser) test() test {
	if !p.accept("(") {
		p.fail("a test in parentheses, default, signed or unsigned")
		return nil
	}
	operator := strings.ToLower(p.peek().Text)
	if operator == "/" {
		p.next()
		operator += p.peek().Text
	}
	if operator == "and" || operator == "or" || operator == "not" {
		p.next()
		var parts []test
		for p.err == nil && !p.accept(")") {
			parts = append(parts, p.test())
		}
		return func(size dialect.TypeName) bool {
			if operator == "and" {
				return !slices.ContainsFunc(parts, func(t test) bool { return !t(size) })
			}
			return slices.ContainsFunc(parts, func(t test) bool { return t(size) }) == (operator == "or")
		}
	}
	compare := comparisons[operator]
	if compare == nil {
		p.fail("and, or, not or a comparison")
	}
	p.next()
	operands := []func(dialect.TypeName) int{p.operand()}
	for len(operands) < 2 || p.err == nil && !p.accept(")") {
		operands = append(operands, p.operand())
	}
	return func(size dialect.TypeName) bool {
		for i := 1; i < len(operands); i++ {
			if !compare(operands[i-1](size), operands[i](size)) {
				return false
			}
		}
		return true
	}
}

func (p *parser) operand() func(dialect.TypeName) int {
	for i, name := range []string{"precision", "scale"} {
		if p.accept(name) {
			return func(size dialect.TypeName) int { return size.Arg(i, 0) }
		}
	}
	n, err := strconv.Atoi(p.peek().Text)
	if err != nil {
		p.fail("precision, scale or a whole number")
	}
	p.next()
	return func(dialect.TypeName) int { return n }
}

func (p *parser) action(r *Rule) bool {
	for phrase, flag := range map[string]*bool{"default": &r.DropDefault, "typemod": &r.DropTypemod, "not null": &r.DropNotNull, "extra": &r.DropExtra} {
		if drop := p.accept("drop " + phrase); drop || p.accept("keep "+phrase) {
			*flag = drop
			return true
		}
	}
	switch {
	case p.peek().Is("to") && r.To != "":
		p.refuse(`a rule takes one "to": put a type such as interval day to second in double quotes`)
	case p.peek().Is("using") && r.Using != "":
		p.refuse("a rule takes one transform")
	case p.accept("set not null"):
		r.SetNotNull = true
	case p.accept("to"):
		r.To = p.typeName()
	case p.accept("using"):
		r.Using = p.transform()
	default:
		return false
	}
	return true
}

func (p *parser) transform() string {
	first := p.peek()
	if first.Kind != expr.Word {
		p.fail("the name of a transform")
	}
	for p.next(); p.peek().Kind != expr.End && p.peek().Start == p.stop && !p.peek().Is(","); {
		p.next()
	}
	name := strings.ToLower(p.text[first.Start:max(first.Start, p.stop)])
	if _, _, ok := convert.DescribeTransform(name); !ok {
		p.refuse("there is no transform %q: choose from %s", name, strings.Join(convert.TransformNames(), ", "))
	}
	return name
}
