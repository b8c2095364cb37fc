package sqltomongo

import (
	"cmp"
	"maps"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/decantdb/decant/internal/dburl"
)

const mongoKey = "spring.data.mongodb."

// A mongoURL is the target's address. Its options match in any case.
type mongoURL struct {
	scheme, user, password, hosts, database string
	options                                 map[string][]string
}

func (u *mongoURL) get(name string) string {
	for given, values := range u.options {
		if strings.EqualFold(given, name) {
			return values[0]
		}
	}
	return ""
}

// fill sets an option that the uri does not have, as in Spring the uri counts first.
func (u *mongoURL) fill(name, text string) {
	if text != "" && u.get(name) == "" {
		u.options[name] = []string{text}
	}
}

func (u *mongoURL) String() string {
	return dburl.Spell(dburl.Parts{Scheme: u.scheme, User: u.user, Password: u.password, Host: u.hosts, Database: u.database, Options: u.options})
}

func (t *translation) targetAddress() string {
	u := &mongoURL{scheme: "mongodb", options: map[string][]string{}}
	uri, host, database := t.get(mongoKey+"uri"), t.get(mongoKey+"host"), t.get(mongoKey+"database")
	port := t.number(mongoKey+"port", 1, 0)
	t.target = cmp.Or(uri.place, host.place, database.place, t.entity.place)
	if uri.text != "" {
		t.readURI(u, uri)
		if host.text != "" || port != 0 {
			t.fail(uri.place, "%s and a host or port both name the server: give one", uri.name)
		}
	} else {
		u.hosts, u.database = net.JoinHostPort(strings.Trim(cmp.Or(strings.TrimSpace(host.text), "localhost"), "[]"), strconv.FormatInt(cmp.Or(port, 27017), 10)), cmp.Or(database.text, "test")
		if !mongoHosts.MatchString(u.hosts) {
			t.fail(t.target, "%shost takes a name or an address alone, and %[1]sport a port", mongoKey)
		} else if host.text == "" || database.text == "" {
			t.note(t.target, "by Spring's defaults, the target is the database %s on %s", u.database, u.hosts)
		}
	}
	t.logIn(u, database)
	t.pass(mongoKey+"grid-fs-database", "files go to the target's database")
	for key, name := range map[string]string{"mongodb.timeout.connection": "connectTimeoutMS", "mongodb.timeout.read": "socketTimeoutMS"} {
		if millis := t.number(key, 0, -1); millis == 0 && name == "connectTimeoutMS" {
			t.pass(key, "decant does not wait for a server without end")
		} else if millis >= 0 {
			u.fill(name, strconv.FormatInt(millis, 10))
		}
	}
	t.secure(u)
	return u.String()
}

var (
	mongoURI   = regexp.MustCompile(`^(mongodb(?:\+srv)?)://(?:([^:/]*)(?::([^/]*))?@)?([^/?@]+)(?:/([^?@/]*))?(?:\?(.*))?$`)
	mongoHosts = regexp.MustCompile(`^(([\w.-]+|\[[\w:.]+\])(:\d{1,5})?(,|$))+$`)
	// javaOptions are those that only Java's driver has, with what stands for each here, if anything does.
	javaOptions = map[string]string{
		"ssl": "tls", "sslinvalidhostnameallowed": "tlsAllowInvalidHostnames",
		"maxlifetimems": "", "safe": "", "slaveok": "", "streamtype": "", "uuidrepresentation": "", "waitqueuemultiple": "", "waitqueuetimeoutms": "",
	}
)

func (t *translation) readURI(u *mongoURL, uri value) {
	m := mongoURI.FindStringSubmatch(strings.TrimSpace(uri.text))
	if m == nil || !mongoHosts.MatchString(m[4]) {
		t.fail(uri.place, "%s is not of the form mongodb://user:password@host:27017/database?option=value, with %%2F for a slash in the password", uri.name)
		return
	}
	u.scheme, u.user, u.password, u.hosts, u.database = m[1], unescape(m[2]), unescape(m[3]), m[4], unescape(m[5])
	for _, pair := range strings.FieldsFunc(m[6], func(r rune) bool { return r == '&' || r == ';' }) {
		name, text, valued := strings.Cut(pair, "=")
		switch own, java := javaOptions[strings.ToLower(name)]; {
		case !valued:
			t.fail(uri.place, "an option of %s has no value", uri.name)
		case java && own == "":
			t.note(uri.place, "the option %s of %s has no effect: it only tunes the Java driver", name, uri.name)
		default:
			name = cmp.Or(own, name)
			u.options[name] = append(u.options[name], unescape(text))
		}
	}
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// logIn adds the login that stands beside the uri, and moves on to the database that does. The uri's own stays that of its login.
func (t *translation) logIn(u *mongoURL, database value) {
	if u.user != "" && database.text != "" && database.text != u.database && u.scheme == "mongodb" && !external(u.get("authMechanism")) {
		u.fill("authSource", cmp.Or(t.get(mongoKey+"authentication-database").text, u.database, "admin"))
	}
	if u.database = cmp.Or(database.text, u.database); u.database == "" {
		t.fail(t.target, "the target's database is not named: write it after the host in %suri, or as %[1]sdatabase", mongoKey)
	}
	source := u.get("authSource")
	parts := map[string]*string{"username": &u.user, "password": &u.password, "authentication-database": &source}
	for _, key := range slices.Sorted(maps.Keys(parts)) {
		v, part := t.get(mongoKey+key), parts[key]
		if *part = cmp.Or(*part, v.text); v.text != "" && v.text != *part {
			t.fail(v.place, "%s differs from that in %suri: give one", v.name, mongoKey)
		}
	}
	if u.user != "" {
		u.fill("authSource", source)
	} else if u.password != "" {
		t.fail(t.target, "the target has a password, but no %susername", mongoKey)
	}
}

// external reports whether the users of a mechanism are in no database.
func external(mechanism string) bool {
	return slices.Contains([]string{"MONGODB-X509", "MONGODB-AWS", "MONGODB-OIDC", "GSSAPI"}, strings.ToUpper(mechanism))
}

// stores are Java's key stores, with the options for their files.
var stores = [][2]string{{"javax.net.ssl.trustStore", "tlsCAFile"}, {"javax.net.ssl.keyStore", "tlsCertificateKeyFile"}}

func (t *translation) secure(u *mongoURL) {
	const enabledKey, off = "mongodb.ssl.enabled", "TLS is off"
	enabled, own := t.toggle(enabledKey, false), strings.ToLower(u.get("tls"))
	if enabled && own == "false" {
		t.fail(t.get(enabledKey).place, "%s turns TLS on, and %suri turns it off: remove one", enabledKey, mongoKey)
	} else if enabled {
		u.fill("tls", "true")
	}
	for _, pair := range [][2]string{{"mongodb.ssl.tlsversions", "tlsVersions"}, {"mongodb.ssl.ciphersuites", "tlsCipherSuites"}} {
		if enabled {
			u.fill(pair[1], strings.Join(t.list(pair[0]), ","))
		} else {
			t.pass(pair[0], enabledKey+" is not true")
		}
	}
	for _, store := range stores {
		key, name := store[0], store[1]
		if !enabled && own != "true" && (own == "false" || u.scheme == "mongodb") {
			t.pass(key, off)
			t.find(key + "Password")
			t.find(key + "Type")
			continue
		}
		if kind := t.get(key + "Type"); !slices.Contains([]string{"", "jks", "pkcs12", "pem"}, strings.ToLower(kind.text)) {
			t.fail(kind.place, "%s must be JKS, PKCS12 or PEM", kind.name)
		}
		if path := t.get(key).text; path != "" && u.get(name) == "" {
			u.fill(name, path)
			u.fill(name+"Password", t.get(key+"Password").text)
		} else {
			t.pass(key+"Password", "no file goes with it")
		}
	}
}
