package cast

import (
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/expr"
	"github.com/decantdb/decant/internal/clause"
	"github.com/decantdb/decant/internal/form"
	"github.com/decantdb/decant/internal/transform"
	"github.com/decantdb/decant/job"
)

const maxRuleBytes = 64 << 10

// Parse reads rules. Each text may hold several, with commas between them.
func Parse(texts []string) ([]*Rule, error) {
	if slices.ContainsFunc(texts, func(text string) bool { return len(text) > maxRuleBytes }) {
		return nil, job.Usagef("--cast takes at most %d bytes at a time", maxRuleBytes)
	}
	lists, err := clause.Each("--cast", texts, func(s *clause.Scanner) []*Rule {
		rules := parser{Scanner: s}.rules()
		if !s.AtEnd() {
			s.Fail("a guard, " + actions)
		}
		return rules
	})
	return slices.Concat(lists...), err
}

// Read takes the rules of a load file's CAST, and stops before what follows them. It leaves out
// a rule without an action, which pgloader takes and passes over.
func Read(s *clause.Scanner) []*Rule { return parser{Scanner: s, idle: true}.rules() }

type parser struct {
	*clause.Scanner
	// idle allows a rule without an action.
	idle bool
}

const actions = "to, drop, keep, set not null or using"

func (p parser) rules() (rules []*Rule) {
	p.List(func() {
		if r := p.rule(); r != nil {
			rules = append(rules, r)
		}
	})
	if !p.OK() {
		return nil
	}
	return rules
}

func (p parser) rule() *Rule {
	r, start := &Rule{}, p.Offset()
	quoted := p.Sees(`type "`)
	p.subject(r)
	for p.guard(r) {
	}
	phrases := []string{oneLine(p.Since(start))}
	for at, using := p.Offset(), ""; p.action(r); at, using = p.Offset(), r.Using {
		if r.Using != using && strings.HasPrefix(r.Using, "(") {
			phrases = append(phrases, "using "+r.Using)
		} else if name, delimiter, ok := strings.Cut(r.Using, " "); ok && r.Using != using {
			phrases = append(phrases, "using "+name+" delimiter '"+strings.ReplaceAll(delimiter, "'", "''")+"'")
		} else {
			phrases = append(phrases, oneLine(p.Since(at)))
		}
	}
	if len(phrases) == 1 {
		// The further words of a type are more likely a mistyped action.
		if !p.idle || !quoted && strings.Contains(r.Type, " ") {
			p.Fail(actions)
		}
		return nil
	}
	if r.Text, r.actions = strings.Join(phrases, " "), phrases[1:]; len(r.Text) > maxRuleBytes {
		p.Refuse(start, "a rule can have at most %d bytes", maxRuleBytes)
	}
	return r
}

func (p parser) subject(r *Rule) {
	switch {
	case p.Accept("type"):
		r.Type = p.typeName()
		if size := dialect.SplitType(r.Type).Args; size != nil {
			r.guards = append(r.guards, func(c *catalog.Column) bool { return slices.Equal(size, dialect.SplitType(c.Type.Native).Args) })
		}
		if unsigned(r.Type) {
			r.guards = append(r.guards, isUnsigned)
		}
	case p.Accept("column"):
		r.Column = []string{p.name()}
		for len(r.Column) < 3 && p.Accept(".") {
			r.Column = append(r.Column, p.name())
		}
	default:
		p.Fail(`"type" or "column"`)
	}
}

func unsigned(native string) bool {
	return slices.Contains(strings.Fields(dialect.SplitType(native).Base), "unsigned")
}

func isUnsigned(c *catalog.Column) bool { return unsigned(c.Type.Native) }

func (p parser) guard(r *Rule) bool {
	var g guard
	switch {
	case p.Accept("with extra auto_increment"):
		r.withIdentity = true
	case p.Accept("with extra on update current timestamp"), p.Accept("with extra on update current_timestamp"):
		r.withOnUpdate = true
	case p.Accept("with extra"):
		p.Fail("auto_increment or on update current timestamp")
	case p.Accept("when unsigned"):
		g = isUnsigned
	case p.Accept("when signed"):
		g = func(c *catalog.Column) bool { return !isUnsigned(c) }
	case p.Accept("and not null"):
		g = func(c *catalog.Column) bool { return c.NotNull }
	case p.Accept("when default"):
		want, ok := p.quoted()
		if !ok {
			p.Fail("a default in quotes")
		}
		g = func(c *catalog.Column) bool {
			if c.Default == nil {
				return false
			}
			constant := expr.Constant(c.Default.Tree)
			return constant != nil && constant.Text == want || strings.EqualFold(c.Default.SQL, want)
		}
	case p.Accept("when"):
		test := p.test(1)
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

func (p parser) action(r *Rule) bool {
	for phrase, flag := range map[string]*bool{"default": &r.DropDefault, "typemod": &r.DropTypemod, "not null": &r.DropNotNull, "extra": &r.DropExtra} {
		if drop := p.Accept("drop " + phrase); drop || p.Accept("keep "+phrase) {
			*flag, r.keeps = drop, r.keeps || !drop
			return true
		}
	}
	switch {
	case p.Sees("to") && r.To != "":
		p.Refuse(p.Offset(), `a rule takes one "to": put a type such as interval day to second in double quotes`)
	case p.Sees("using") && r.Using != "":
		p.Refuse(p.Offset(), "a rule takes one transform")
	case p.OneOf("drop", "keep") != "":
		p.Fail("default, typemod, not null or extra")
	case p.Accept("set not null"):
		r.SetNotNull = true
	case p.Accept("to"):
		r.To = p.typeName()
	case p.Accept("using"):
		r.Using = p.transform()
	default:
		return false
	}
	return true
}

// transform takes a lambda or a name. That of a function which only forms have, such as identity, stands for a lambda.
func (p parser) transform() string {
	if p.Sees("(") {
		return form.ReadLambda(p.Scanner).String()
	}
	start, name := p.Offset(), transform.Plain(p.word("-./:%"))
	if _, ok := transform.Find(name, ""); ok {
		return p.delimited(name)
	} else if lambda := form.ReadLambda(clause.New("(lambda (v) (" + name + " v))")); lambda != nil && name != "" {
		return lambda.String()
	}
	switch name {
	case "":
		p.Fail("the name of a transform, or a lambda")
	case "ip-range":
		p.Refuse(start, "ip-range takes two fields, and a cast rule has one value: compute the column with --columns")
	default:
		p.Refuse(start, "there is no transform %q: choose from %s", clause.Brief(name, 60), strings.Join(transform.Names(), ", "))
	}
	return ""
}

// delimited takes the delimiter that may follow a transform's name.
func (p parser) delimited(name string) string {
	start := p.Offset()
	if !p.Accept("delimiter") {
		return name
	}
	delimiter, ok := p.quoted()
	if !ok {
		p.Fail("a regular expression in quotes")
	}
	name, err := transform.WithDelimiter(name, delimiter)
	if err != nil {
		p.Refuse(start, "%v", err)
	}
	return name
}
