package test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/testdb"
)

const greeting = "CREATE TABLE hello (word varchar(100)); INSERT INTO hello VALUES ('hi');"

// fetchWord copies the table hello from an address, and returns its word. Nothing that the run tells may hold password.
func fetchWord(t *testing.T, address, password string, options ...decant.Option) (string, error) {
	t.Helper()
	var told strings.Builder
	target := testdb.New(t, testdb.SQLite)
	report, err := decant.Copy(t.Context(), decant.Job{Source: address, Target: target.URL, Tables: []string{"hello"}},
		append(options, decant.WithEvents(func(e decant.Event) { fmt.Fprintf(&told, "%+v %+v\n", e, e.Plan) }))...)
	encoder := json.NewEncoder(&told)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(report); err != nil {
		t.Fatal(err)
	}
	for _, secret := range []string{password, url.QueryEscape(password)} {
		if secret != "" && strings.Contains(fmt.Sprintf("%+v %s", err, &told), secret) {
			t.Errorf("the password shows: %v\n%s", err, &told)
		}
	}
	if err != nil {
		return "", err
	}
	return strings.Join(target.Query(t, "SELECT word FROM hello"), ""), nil
}

func wantGreeting(t *testing.T, address, password string, options ...decant.Option) {
	t.Helper()
	if word, err := fetchWord(t, address, password, options...); word != "hi" {
		t.Errorf("got %q, %v", word, err)
	}
}

func wantFailure(t *testing.T, err, kind error, parts ...string) {
	t.Helper()
	if wantError(t, err, parts...); !errors.Is(err, kind) {
		t.Errorf("the error is not a %q: %v", kind, err)
	}
}

// urlOf returns a database's URL to be edited, and its password.
func urlOf(t *testing.T, db *testdb.DB) (*url.URL, string) {
	t.Helper()
	u, err := url.Parse(db.URL)
	if err != nil {
		t.Fatal(err)
	}
	password, _ := u.User.Password()
	return u, password
}

// serverSetting reads a variable that is set only for the servers of scripts/servers.
func serverSetting(t *testing.T, name string) string {
	t.Helper()
	text := os.Getenv("DECANT_TEST_" + strings.ToUpper(name))
	if text == "" {
		t.Skip("this needs the servers of scripts/servers")
	}
	return text
}

func socketOf(t *testing.T, e testdb.Engine) string { return serverSetting(t, string(e)+"_SOCKET") }

// tlsOptions turns "name=file.pem" into the path of that test certificate.
func tlsOptions(t *testing.T, e testdb.Engine, options string) string {
	t.Helper()
	socketOf(t, e)
	pairs := strings.Split(options, "&")
	for i, pair := range pairs {
		if name, file, _ := strings.Cut(pair, "="); strings.HasSuffix(file, ".pem") {
			pairs[i] = name + "=" + filepath.Join(serverSetting(t, "TLS_DIR"), file)
		}
	}
	return strings.Join(pairs, "&")
}

func TestTLSModes(t *testing.T) {
	const plain, encrypted, wrongCA, wrongName = "plain", "encrypted", "unknown authority", "127.0.0.1"
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		// The view tells how the session that reads it is connected.
		db := database(t, e, map[testdb.Engine]string{
			testdb.Postgres: "CREATE VIEW hello AS SELECT CASE WHEN ssl THEN 'encrypted' ELSE 'plain' END AS word FROM pg_stat_ssl WHERE pid = pg_backend_pid()",
			testdb.MySQL:    "CREATE VIEW hello AS SELECT IF(variable_value = '', 'plain', 'encrypted') AS word FROM performance_schema.session_status WHERE variable_name = 'Ssl_cipher'",
			testdb.MariaDB:  "CREATE VIEW hello AS SELECT IF(variable_value = '', 'plain', 'encrypted') AS word FROM information_schema.session_status WHERE variable_name = 'Ssl_cipher'",
		}[e])
		cases := []struct{ host, options, want string }{
			{"127.0.0.1", "", encrypted},
			{"127.0.0.1", "sslmode=disable", plain},
			{"127.0.0.1", "sslmode=prefer", encrypted},
			{"127.0.0.1", "sslmode=require", encrypted},
			{"127.0.0.1", "sslmode=require&sslrootcert=other-ca.pem", wrongCA},
			{"127.0.0.1", "sslmode=verify-ca&sslrootcert=ca.pem", encrypted},
			{"127.0.0.1", "sslmode=verify-ca&sslrootcert=other-ca.pem", wrongCA},
			{"127.0.0.1", "sslmode=verify-ca", wrongCA},
			{"localhost", "sslmode=verify-full&sslrootcert=ca.pem", encrypted},
			{"localhost", "sslmode=verify-full&sslrootcert=other-ca.pem", wrongCA},
			{"127.0.0.1", "sslmode=verify-full&sslrootcert=ca.pem", wrongName},
		}
		if e != testdb.Postgres {
			cases = append(cases, []struct{ host, options, want string }{
				{"127.0.0.1", "ssl-mode=DISABLED", plain},
				{"127.0.0.1", "ssl-ca=other-ca.pem", wrongCA},
				{"localhost", "ssl-mode=VERIFY_IDENTITY&ssl-ca=ca.pem", encrypted},
				{"127.0.0.1", "ssl-mode=VERIFY_IDENTITY&ssl-ca=ca.pem", wrongName},
			}...)
		}
		for _, c := range cases {
			t.Run(c.host+" "+c.options, func(t *testing.T) {
				u, password := urlOf(t, db)
				u.Host, u.RawQuery = net.JoinHostPort(c.host, u.Port()), tlsOptions(t, e, c.options)
				word, err := fetchWord(t, u.String(), password)
				if c.want == wrongCA || c.want == wrongName {
					wantFailure(t, err, endpoint.ErrConnection, "certificate", c.want)
				} else if word != c.want {
					t.Errorf("got %q, %v; want %s", word, err, c.want)
				}
			})
		}
	})
}

func TestClientCertificate(t *testing.T) {
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		db := database(t, e, greeting)
		u, _ := urlOf(t, db)
		u.User, u.RawQuery = url.User("decant_cert"), tlsOptions(t, e, "sslmode=verify-ca&sslrootcert=ca.pem")
		if e != testdb.Postgres {
			u.User = url.User(db.User(t, "", "SELECT").Login())
			db.Exec(t, "ALTER USER "+u.User.Username()+" REQUIRE X509")
		}
		_, err := fetchWord(t, u.String(), "")
		wantFailure(t, err, endpoint.ErrLogin)
		wantGreeting(t, u.String()+"&"+tlsOptions(t, e, "sslcert=client.pem&sslkey=client-key.pem"), "")
	})
}

func TestSocket(t *testing.T) {
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		socket := socketOf(t, e)
		u, password := urlOf(t, database(t, e, greeting))
		start := u.Scheme + "://" + u.User.String() + "@"
		if e == testdb.Postgres {
			wantGreeting(t, start+u.Path+"?host="+filepath.Dir(socket)+"&port="+u.Port(), password)
			wantGreeting(t, start+url.PathEscape(filepath.Dir(socket))+":"+u.Port()+u.Path, password)
		} else {
			wantGreeting(t, start+u.Path+"?socket="+socket, password)
		}
	})
}

// A user who has never logged in is not in the cache of caching_sha2_password, so the server asks for the password itself.
func TestFirstLogin(t *testing.T) {
	onEach(t, mysqlFamily, func(t *testing.T, e testdb.Engine) {
		const password = "longer than the twenty bytes of the server's nonce"
		db := database(t, e, greeting)
		for _, options := range []string{"ssl-mode=disabled", "ssl-mode=required", "socket=" + socketOf(t, e)} {
			wantGreeting(t, db.User(t, password, "SELECT").URL+"?"+options, password)
		}
	})
}

func TestAwkwardPasswords(t *testing.T) {
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		db := database(t, e, greeting)
		for _, password := range []string{"p@ss#w%rd", `:/? '\é+@`} {
			u, _ := urlOf(t, db.User(t, password, "SELECT"))
			start, place := u.Scheme+"://"+u.User.Username(), "@"+u.Host+u.Path
			wantGreeting(t, u.String(), password)
			wantGreeting(t, start+":"+password+place, password)
			wantGreeting(t, start+place+"?password="+password, password)
		}
	})
}

func TestPostgresEnvironment(t *testing.T) {
	const password = `from:the\file`
	u, _ := urlOf(t, database(t, testdb.Postgres, greeting).User(t, password, "SELECT"))
	t.Run("variables", func(t *testing.T) {
		for name, text := range map[string]string{"PGHOST": u.Hostname(), "PGPORT": u.Port(), "PGUSER": u.User.Username(), "PGPASSWORD": password, "PGDATABASE": u.Path[1:]} {
			t.Setenv(name, text)
		}
		wantGreeting(t, "postgres://", password)
		t.Setenv("PGPASSWORD", "overruled")
		t.Setenv("PGDATABASE", "overruled")
		wantGreeting(t, u.String(), password)
	})
	file := func(t *testing.T, variable, content string) {
		path := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		t.Setenv(variable, path)
	}
	t.Run("pgpass", func(t *testing.T) {
		file(t, "PGPASSFILE", fmt.Sprintf("*:*:other:*:wrong\n%s:%s:%s:%s\n", u.Host, u.Path[1:], u.User.Username(), `from\:the\\file`))
		wantGreeting(t, "postgres://"+u.User.Username()+"@"+u.Host+u.Path, password)
	})
	t.Run("service", func(t *testing.T) {
		file(t, "PGSERVICEFILE", fmt.Sprintf("[shop]\nhost=%s\nport=%s\nuser=%s\npassword=%s\ndbname=%s\n", u.Hostname(), u.Port(), u.User.Username(), password, u.Path[1:]))
		wantGreeting(t, "postgres://?service=shop", password)
	})
}

func TestMySQLEnvironment(t *testing.T) {
	for _, e := range mysqlFamily {
		t.Run(string(e), func(t *testing.T) {
			u, password := urlOf(t, database(t, e, greeting))
			for name, text := range map[string]string{"MYSQL_HOST": u.Hostname(), "MYSQL_TCP_PORT": u.Port(), "MYSQL_PWD": password, "MYSQL_UNIX_PORT": ""} {
				t.Setenv(name, text)
			}
			wantGreeting(t, "mysql://"+u.User.Username()+"@"+u.Path, password)
			t.Setenv("MYSQL_PWD", "overruled")
			wantGreeting(t, u.String(), password)
		})
	}
}

func TestAskedPassword(t *testing.T) {
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		u, password := urlOf(t, database(t, e, greeting).User(t, "at the prompt", "SELECT"))
		var asked []string
		answer := func(password string, err error) decant.Option {
			asked = nil
			return decant.WithPassword(func(address string) (string, error) {
				asked = append(asked, address)
				return password, err
			})
		}
		u.User = url.UserPassword(u.User.Username(), "mistyped")
		_, err := fetchWord(t, u.String(), "mistyped", answer(password, nil))
		wantFailure(t, err, endpoint.ErrLogin, "source "+u.Scheme+"://"+u.User.Username()+"@"+u.Host)
		equal(t, "questions for a URL with a password", len(asked), 0)

		u.User = url.User(u.User.Username())
		wantGreeting(t, u.String(), password, answer(password, nil))
		equal(t, "questions", asked, []string{u.String()})

		_, err = fetchWord(t, u.String(), "mistyped", answer("mistyped", nil))
		wantFailure(t, err, endpoint.ErrLogin)
		equal(t, "questions after a wrong answer", len(asked), 1)

		errNoTerminal := errors.New("no terminal")
		_, err = fetchWord(t, u.String(), "", answer("", errNoTerminal))
		wantFailure(t, err, errNoTerminal)
	})
}

// stranger listens on loopback, and answers each connection with reply and nothing more.
func stranger(t *testing.T, reply string) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			defer conn.Close()
			_, _ = conn.Write([]byte(reply))
		}
	}()
	return listener.Addr().String()
}

// closedPort returns the near end of a connection: nothing listens there, and nothing else can take the port.
func closedPort(t *testing.T) string {
	t.Helper()
	conn, err := net.Dial("tcp", stranger(t, ""))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn.LocalAddr().String()
}

func TestNoServer(t *testing.T) {
	t.Parallel()
	for scheme, timeout := range map[string]string{"postgres": "connect_timeout=1", "mysql": "connect-timeout=1"} {
		for name, c := range map[string]struct{ host, options, want string }{
			"closed port":      {closedPort(t), "", "refused"},
			"silence":          {stranger(t, ""), timeout, "did not answer in time"},
			"another protocol": {stranger(t, "SSH-2.0-OpenSSH_9.2\r\n"), timeout, ""},
			"a short greeting": {stranger(t, "\x02\x00\x00\x00\x0a\x00"), timeout, ""},
		} {
			t.Run(scheme+" "+name, func(t *testing.T) {
				t.Parallel()
				_, err := fetchWord(t, scheme+"://ann:hunter2@"+c.host+"/shop?"+c.options, "hunter2")
				wantFailure(t, err, endpoint.ErrConnection, "source "+scheme+"://ann@"+c.host+"/shop", c.want)
				equal(t, "line breaks in "+err.Error(), strings.Count(err.Error(), "\n"), 0)
			})
		}
	}
}

func TestWrongOptions(t *testing.T) {
	t.Parallel()
	host := closedPort(t)
	for _, c := range []struct{ scheme, options, want string }{
		{"postgres", "sslmode=sometimes", "sslmode"},
		{"postgres", "sslmode=verify-ca&sslrootcert=missing.pem", "missing.pem"},
		{"postgres", "connect_timeout=soon", "connect_timeout"},
		{"postgres", "pwd=hunter2", `"pwd"`},
		{"mysql", "ssl-mode=sometimes", "sometimes"},
		{"mysql", "ssl-ca=missing.pem", "missing.pem"},
		{"mysql", "ssl-key=key.pem", "ssl-cert"},
		{"mysql", "connect-timeout=soon", "connect-timeout"},
		{"mysql", "colour=red", `"colour"`},
		{"mysql", "pwd=hunter2", `"pwd"`},
	} {
		_, err := fetchWord(t, c.scheme+"://ann:hunter2@"+host+"/shop?"+c.options, "hunter2")
		wantError(t, err, c.want)
		if _, usage := errors.AsType[*decant.UsageError](err); !usage {
			t.Errorf("%s with %s is no usage error: %v", c.scheme, c.options, err)
		}
	}
}

func TestUnreachableTarget(t *testing.T) {
	onEach(t, servers, func(t *testing.T, e testdb.Engine) {
		source := database(t, testdb.SQLite, greeting)
		u, password := urlOf(t, testdb.New(t, e))
		unknown, refused := *u, *u
		unknown.Path, refused.User = u.Path+"_missing", url.UserPassword(u.User.Username(), password+"!")
		for address, kind := range map[*url.URL]error{&unknown: endpoint.ErrConnection, &refused: endpoint.ErrLogin} {
			report, err := decant.Copy(t.Context(), decant.Job{Source: source.URL, Target: address.String()})
			wantFailure(t, err, kind, "target "+u.Scheme+"://"+u.User.Username()+"@"+u.Host+address.Path+": ")
			if strings.Contains(report.Error, password) || address == &unknown && strings.Count(report.Error, "_missing") != 2 {
				t.Errorf("want the server's reason and no password: %s", report.Error)
			}
		}
	})
}

func TestUnreadableFiles(t *testing.T) {
	t.Parallel()
	folder, good := t.TempDir(), database(t, testdb.SQLite, greeting).URL
	missing, text := filepath.Join(folder, "missing.db"), filepath.Join(folder, "text.db")
	content := strings.Repeat("not a database\n", 100)
	if err := os.WriteFile(text, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ source, target, want string }{
		{missing, good, "no such file"},
		{"sqlite:" + folder, missing, "folder"},
		{text, missing, "not a SQLite database"},
		{good, text, "not a SQLite database"},
		{good, "sqlite:" + folder, "is a folder"},
		{good, filepath.Join(folder, "nowhere", "new.db"), "there is no folder"},
	} {
		_, err := decant.Copy(t.Context(), decant.Job{Source: c.source, Target: c.target})
		wantError(t, err, c.want)
	}
	files, _ := filepath.Glob(filepath.Join(folder, "*"))
	after, _ := os.ReadFile(text)
	equal(t, "files", files, []string{text})
	equal(t, "the file that is no database", string(after), content)
}
