package endpoint

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/decantdb/decant/internal/jdbc"
	"github.com/decantdb/decant/job"
)

// A Secret is text that prints as stars, however it is formatted.
type Secret string

const stars = "***"

// Format hides the secret from package fmt.
func (Secret) Format(f fmt.State, _ rune) { _, _ = f.Write([]byte(stars)) }

// MarshalText hides the secret from encoders.
func (Secret) MarshalText() ([]byte, error) { return []byte(stars), nil }

// A Setting is one of the engine's session variables. Name has only letters, digits, dots and underscores.
type Setting struct{ Name, Value string }

// An Address says where an endpoint is.
type Address struct {
	Scheme   string
	User     string
	Password Secret
	// Host is as written, with its port; it may be empty or list several.
	Host string
	// Path is the database's name, or the path of its file.
	Path string
	// Options are the URL's parameters, but for those in Secrets.
	Options url.Values
	Secrets map[string]Secret
	// Settings apply to every connection.
	Settings []Setting
	// Jars hold JDBC drivers, or are folders of such.
	Jars []string
	// TimeZone and Notes come from a JDBC URL that was translated: the zone of its times without one, and which of its properties have no effect.
	TimeZone string
	Notes    []string
	// Mirrored means that a Source is opened with the Settings of a Target.
	Mirrored bool
	// File describes a data file. Its Path is for people: where it is a URL, Where has all of that. So it is for a Java driver.
	File  job.FileOptions
	Where Secret

	driver *Driver
}

var (
	straySecret   = regexp.MustCompile(`(?i)(password|passwd|pwd)\s*=`)
	schemePattern = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+]+):`)
	hostPattern   = regexp.MustCompile(`^((\[[0-9A-Za-z:.%]+\]|[^\s:\[\]@#,]*)(:[0-9]{1,5})?(,|$))*$`)
	portPattern   = regexp.MustCompile(`:([0-9]+)(,|$)`)
	queryStart    = regexp.MustCompile(`^[\w.-]+=`)
	secretName    = regexp.MustCompile(`(?i)^[a-z_-]*(password|passwd|pwd)$`)
)

// ParseAddress reads a URL or a path. A password may be written as it is, with
// @, # or % in it, or percent-encoded. No error repeats any part that might be one.
func ParseAddress(text string) (Address, error) { return ParseFileAddress(text, job.FileOptions{}) }

// ParseFileAddress is ParseAddress for a side that may be a data file. With a Format, any path is one.
func ParseFileAddress(text string, options job.FileOptions) (Address, error) {
	a, err := findDriver(text, options.Format != "")
	if err != nil {
		return a, err
	}
	if a.File = options; !a.IsData() && len(options.Flags()) > 0 {
		return a, job.Usagef("%s is about data files, and %s is a database", strings.Join(options.Flags(), ", "), a)
	}
	return a, nil
}

func findDriver(text string, data bool) (Address, error) {
	if jdbc.Is(text) {
		return jdbcAddress(text)
	}
	var a Address
	if m := schemePattern.FindStringSubmatch(text); m != nil {
		a.Scheme = strings.ToLower(m[1])
		if a.driver = driverOf(a.Scheme); a.IsData() {
			return dataAddress(a.driver, text), nil
		} else if a.driver != nil {
			err := a.parse(text[len(m[0]):])
			return a, err
		}
	}
	if !strings.Contains(text, "://") {
		var last *Driver
		for _, scheme := range allSchemes() {
			switch d := driverOf(scheme); {
			case d.OpenSink != nil:
				last = d
			case !data && d.Files != nil && d.Files(text):
				return Address{Scheme: scheme, Path: text, driver: d}, nil
			}
		}
		if last != nil && (data || last.Files(text)) {
			return dataAddress(last, text), nil
		} else if last != nil && isStream(text) {
			return a, job.Usagef("%s is a pipe or a device, whose name does not tell its format: give that, as in --format csv, or write - for standard input or output", text)
		}
	}
	shown := "the address"
	if !strings.ContainsAny(text, "@=:") {
		shown = fmt.Sprintf("%q", text)
	}
	err := unknown(shown)
	if strings.HasPrefix(text, a.Scheme+"://") {
		err = &SchemeError{Scheme: a.Scheme, error: err}
	}
	return a, err
}

// isStream also knows the names of standard streams that lead to a file.
func isStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (!info.Mode().IsRegular() || strings.HasPrefix(path, "/dev/std") || strings.HasPrefix(path, "/dev/fd/"))
}

// A SchemeError is the UsageError for a URL whose scheme no driver has.
type SchemeError struct {
	Scheme string
	error
}

func (e *SchemeError) Unwrap() error { return e.error }

func unknown(shown string) error {
	if databases := Schemes(); len(databases) == 0 || !slices.ContainsFunc(allSchemes(), func(scheme string) bool { return driverOf(scheme).OpenSink != nil }) {
		return job.Usagef("%s is not among what this program imports (%s): add a blank import of decant's db/all or file/all, or of one of their siblings",
			shown, cmp.Or(strings.Join(databases, ", "), "no database"))
	}
	return job.Usagef("%s is not a database that decant knows: start it with one of %s, as in postgres://user@host/name, or name a file such as shop.db or orders.csv, "+
		"or a folder such as out/; --format says what any other file is", shown, strings.Join(Schemes(), ", "))
}

// dataAddress keeps a URL's login and parameters, which may be a signature, out of what is shown.
func dataAddress(d *Driver, text string) Address {
	a := Address{Scheme: d.Schemes[0], Path: text, Where: Secret(text), driver: d}
	if scheme, rest, isURL := strings.Cut(text, "://"); isURL && schemePattern.FindString(text) == scheme+":" {
		rest, _, _ = strings.Cut(rest[loginEnd(rest)+1:], "?")
		a.Path = scheme + "://" + rest
	}
	return a
}

// Lend returns an address that only opens what is given, a source or a sink of this process. People see it as name.
func Lend(name string, source Source, sink Sink) *Address {
	d := &Driver{Files: func(string) bool { return false }, OpenSource: func(context.Context, Address) (Source, error) { return source, nil }}
	if sink != nil {
		d.OpenSink = func(context.Context, Address) (Sink, error) { return sink, nil }
	}
	return &Address{Path: name, driver: d}
}

// IsData reports whether the address is that of data files, or of a package of them.
func (a Address) IsData() bool { return a.driver != nil && a.driver.OpenSink != nil }

// OpenSink prepares to write data files.
func (a Address) OpenSink(ctx context.Context) (Sink, error) { return a.driver.OpenSink(ctx, a) }

func (a *Address) parse(rest string) error {
	rest, slashes := strings.CutPrefix(rest, "//")
	if a.driver.Files != nil {
		if a.Path = rest; rest == "" {
			return job.Usagef("%s: needs the path of a file after it", a.Scheme)
		}
		return nil
	}
	wrong := job.Usagef("the %[1]s address is malformed: write %[1]s://user:password@host:port/database?option=value", a.Scheme)
	if !slashes {
		return wrong
	}
	if at := loginEnd(rest); at >= 0 {
		user, password, _ := strings.Cut(rest[:at], ":")
		a.User, a.Password, rest = unescape(user), Secret(unescape(password)), rest[at+1:]
	}
	rest, query, _ := strings.Cut(rest, "?")
	host, path, _ := strings.Cut(rest, "/")
	// An option that lacks its ? would be printed as part of the name.
	if !validHost(host) || straySecret.MatchString(rest) {
		return wrong
	}
	a.Host, a.Path, a.Options, a.Secrets = host, unescape(path), url.Values{}, map[string]Secret{}
	for pair := range strings.SplitSeq(query, "&") {
		key, text, found := strings.Cut(pair, "=")
		switch {
		case pair == "":
		case !found:
			return wrong
		case strings.EqualFold(key, "password"):
			a.Password = Secret(unescape(text))
		case key == "user":
			a.User = unescape(text)
		case secretName.MatchString(key) || among(a.driver.SecretOptions, key):
			a.Secrets[key] = Secret(unescape(text))
		case among(a.driver.RepeatedOptions, key):
			a.Options.Add(key, unescape(text))
		default:
			a.Options.Set(key, unescape(text))
		}
	}
	return nil
}

func among(names []string, name string) bool {
	return slices.ContainsFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
}

func validHost(host string) bool {
	for _, port := range portPattern.FindAllStringSubmatch(host, -1) {
		if _, err := strconv.ParseUint(port[1], 10, 16); err != nil {
			return false
		}
	}
	return hostPattern.MatchString(host)
}

// loginEnd finds the @ that ends user:password, or returns -1. It is the last
// one, since a password may hold any, but for those in the values of parameters.
func loginEnd(rest string) int {
	end := -1
	for {
		next := strings.IndexByte(rest[end+1:], '@')
		if next < 0 || inParameter(rest[end+1:], next) {
			return end
		}
		end += 1 + next
	}
}

// inParameter reports whether text reads as host/database?name=value, with the @ at text[at] in a value.
func inParameter(text string, at int) bool {
	location, query, _ := strings.Cut(text[:at], "?")
	host, _, hasPath := strings.Cut(location, "/")
	if !validHost(host) || !queryStart.MatchString(query) {
		return false
	}
	// Where the database comes only after the @, what precedes it is more likely the rest of a password.
	name, value, _ := strings.Cut(query[strings.LastIndexByte(query, '&')+1:], "=")
	return hasPath || secretName.MatchString(name) || strings.HasPrefix(value, "/") || !strings.Contains(text[at:], "/")
}

// unescape decodes percent-encoding. Text with a % that encodes nothing was not encoded, and stays as it is.
func unescape(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil && utf8.ValidString(decoded) {
		return decoded
	}
	return text
}

// String gives the address without passwords and options.
func (a Address) String() string {
	if a.isFile() || a.Scheme == bridge {
		return a.Path
	}
	user := ""
	if a.User != "" {
		user = a.User + "@"
	}
	return a.Scheme + "://" + user + a.Host + "/" + a.Path
}

// Location gives the address so that it is the same for every user, and from every folder.
func (a Address) Location() string {
	if a.Scheme == bridge {
		return a.Path
	} else if a.isFile() {
		if strings.Contains(a.Path, "://") {
			return a.Path
		} else if path, err := filepath.Abs(a.Path); err == nil {
			return path
		}
	}
	return a.Host + "/" + a.Path
}

// Server says where the address leads in this process. It is empty for an engine whose addresses lead to the same place in all.
func (a Address) Server() string {
	if a.driver == nil || a.driver.Server == nil {
		return ""
	}
	return a.driver.Server(a)
}

// Database is the name of the database, or of its file.
func (a Address) Database() string {
	if a.isFile() {
		return filepath.Base(a.Path)
	} else if a.Scheme == bridge {
		return a.Path[strings.LastIndexAny(a.Path, `:/\`)+1:]
	}
	return a.Path
}

// Public gives the address with its options, but without passwords.
func (a Address) Public() string {
	if a.isFile() || a.Scheme == bridge {
		return a.Path
	}
	u := url.URL{Path: "/" + a.Path, RawQuery: strings.ReplaceAll(a.Options.Encode(), "+", "%20")}
	// An @ in the database's name would read as the end of a login.
	rest := a.Host + strings.ReplaceAll(u.RequestURI(), "@", "%40")
	if a.User != "" {
		return a.Scheme + "://" + url.User(a.User).String() + "@" + rest
	}
	return a.Scheme + "://" + rest
}

// IsServer reports whether several processes can use the database at once. That of a Java driver may be a file.
func (a Address) IsServer() bool { return a.driver != nil && !a.isFile() && a.Scheme != bridge }

func (a Address) isFile() bool { return a.driver != nil && a.driver.Files != nil }

// SameFile reports whether both addresses lead to one file that exists.
func (a Address) SameFile(other Address) bool {
	if !a.isFile() || !other.isFile() {
		return false
	}
	mine, err := os.Stat(a.Path)
	theirs, otherErr := os.Stat(other.Path)
	return err == nil && otherErr == nil && os.SameFile(mine, theirs)
}

// OpenSource connects to read.
func (a Address) OpenSource(ctx context.Context) (Source, error) { return a.driver.OpenSource(ctx, a) }

// OpenMirror connects to read a target.
func (a Address) OpenMirror(ctx context.Context) (Source, error) {
	a.Mirrored = true
	return a.OpenSource(ctx)
}

// OpenTarget connects to write.
func (a Address) OpenTarget(ctx context.Context) (Target, error) { return a.driver.OpenTarget(ctx, a) }
