package yamljob

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/jdbc"
	"github.com/decantdb/decant/internal/jobfile"
)

// A Variable stands in a saved job for what may be a secret.
type Variable struct {
	Name string
	// Holds says what to set it to.
	Holds string
	// Login means that it is only ever the password in a URL, which its driver may find elsewhere.
	Login bool
	// Text is what it stands for, if that is more than a secret: with another value the job would do something else.
	Text endpoint.Secret
}

var notInName = regexp.MustCompile(`\W+`)

// variable returns a reference to the variable that stands for a secret.
func (w *writer) variable(name, holds, secret string) string {
	return w.refer(Variable{Name: name, Holds: holds}, secret)
}

// whole is variable for a text that is given up for what it may hold. One that the job's author has named is theirs to fill in.
func (w *writer) whole(name, holds, text string) string {
	v := Variable{Name: name, Holds: holds}
	if w.known[text] == "" {
		v.Text = endpoint.Secret(text)
	}
	return w.refer(v, text)
}

func (w *writer) password(side, secret string) string {
	return w.refer(Variable{Name: side + "_password", Holds: "the password of the " + side, Login: true}, secret)
}

type meaning struct{ purpose, secret string }

// refer gives each secret of one purpose one variable.
func (w *writer) refer(v Variable, secret string) string {
	base := strings.ToUpper(notInName.ReplaceAllString(v.Name, "_"))
	find := func() int {
		return slices.IndexFunc(w.variables, func(other Variable) bool { return other.Name == v.Name })
	}
	same := slices.Index(w.meanings, meaning{base, secret})
	if v.Name = w.known[secret]; v.Name == "" && same >= 0 {
		v.Name = w.variables[same].Name
	} else if v.Name == "" {
		v.Name = base
		for n := 2; find() >= 0 || slices.Contains(slices.Collect(maps.Values(w.known)), v.Name); n++ {
			v.Name = fmt.Sprintf("%s_%d", base, n)
		}
	}
	if at := find(); at >= 0 {
		w.variables[at].Login = w.variables[at].Login && v.Login
	} else {
		w.variables, w.meanings = append(w.variables, v), append(w.meanings, meaning{base, secret})
	}
	return "${" + v.Name + "}"
}

func (w *writer) holdsSecret(text string) bool { return w.secrets.Shown(text) != text }

// value gives up all of a text that may hold a password: SQL has too many ways to spell one.
func (w *writer) value(key, text string) *yaml.Node {
	if w.holdsSecret(text) {
		return scalar(w.whole(key+"_secret", "the whole value of "+key+", which may hold a password", text))
	}
	return scalar(escape(text))
}

func (w *writer) setting(key, setting string) string {
	name, value, _ := strings.Cut(setting, "=")
	if name = strings.TrimSpace(name); jobfile.SecretName(name) || w.holdsSecret(value) || strings.Contains(strings.ToLower(value), "password") {
		return name + "=" + w.variable(strings.TrimSuffix(key, "set")+name, "the value of "+name+" in "+key, value)
	}
	return escape(setting)
}

// plainURL is one of an engine that this program lacks, in which only the password can be a secret.
var plainURL = regexp.MustCompile(`^(\w+://[\w.%-]*)(:[^@/]*)?(@[\w.:-]*/[\w.%-]*)$`)

func (w *writer) address(side, text string) string {
	a, err := endpoint.ParseAddress(text)
	switch {
	case jdbc.Is(text) && jdbc.HasSecret(text):
		// Each driver has its own way to spell a password.
		return w.whole(side+"_url", "the address of the "+side, text)
	case jdbc.Is(text):
		return escape(text)
	case !strings.Contains(text, "://") && !errors.As(err, new(*endpoint.SchemeError)):
		return escape(text)
	case errors.As(err, new(*endpoint.SchemeError)) && plainURL.MatchString(text):
		m := plainURL.FindStringSubmatch(text)
		if m[2] != "" {
			m[2] = ":" + w.password(side, m[2][1:])
		}
		return m[1] + m[2] + m[3]
	case err != nil:
		return w.whole(side+"_url", "the address of the "+side, text)
	case a.IsData():
		return w.dataAddress(side, text, a.Path)
	case a.Password == "" && len(a.Secrets) == 0:
		return escape(text)
	}
	// The login is percent-encoded there, so the first @ ends it.
	public, secrets := a.Public(), maps.Clone(a.Secrets)
	if user, rest, _ := strings.Cut(public, "@"); a.Password != "" && a.User != "" {
		public = user + ":" + w.password(side, string(a.Password)) + "@" + rest
	} else if a.Password != "" {
		secrets["password"] = a.Password
	}
	for _, name := range slices.Sorted(maps.Keys(secrets)) {
		separator := "?"
		if strings.Contains(public, "?") {
			separator = "&"
		}
		public += separator + name + "=" + w.variable(side+"_"+name, "the "+name+" of the "+side, string(secrets[name]))
	}
	return public
}

// dataAddress takes a URL, and the same without its login and parameters.
func (w *writer) dataAddress(side, text, public string) string {
	scheme, path, _ := strings.Cut(public, "://")
	rest, saved := strings.TrimPrefix(text, scheme+"://"), scheme+"://"
	if at := strings.Index(rest, "@"+path); at >= 0 {
		rest, saved = rest[at+1:], saved+w.variable(side+"_login", "what stands before the @ in the address of the "+side, rest[:at])+"@"
	}
	// Any parameter of a web address may be a signature.
	query, hasQuery := strings.CutPrefix(rest, path+"?")
	secret := strings.HasPrefix(strings.ToLower(scheme), "http") || strings.Contains(query, "@")
	for pair := range strings.SplitSeq(query, "&") {
		name, _, isPair := strings.Cut(pair, "=")
		secret = secret || isPair && jobfile.SecretName(name)
	}
	if hasQuery && secret {
		return saved + escape(path) + "?" + w.whole(side+"_query", "what follows the ? in the address of the "+side, query)
	}
	return saved + escape(rest)
}
