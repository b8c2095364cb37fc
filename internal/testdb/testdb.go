// Package testdb gives each test a database of its own on a real server.
// It uses none of decant's endpoints, so that it can check them.
package testdb

import (
	"crypto/rand"
	"database/sql"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// An Engine is a kind of database.
type Engine string

// The engines that tests can ask for.
const (
	Postgres Engine = "postgres"
	MySQL    Engine = "mysql"
	MariaDB  Engine = "mariadb"
	SQLite   Engine = "sqlite"
)

// MongoDB has no SQL, so package mongotest gives its databases.
const MongoDB Engine = "mongodb"

// Engines lists every engine that New takes.
var Engines = []Engine{Postgres, MySQL, MariaDB, SQLite}

// variable names the environment variable that holds the URL of the engine's server.
func (e Engine) variable() string { return "DECANT_TEST_" + strings.ToUpper(string(e)) }

// A DB is a database that lives as long as one test.
type DB struct {
	Engine Engine
	// Name is the database's name on its server, and "main" for SQLite.
	Name string
	// URL is the endpoint as decant takes it, password included. For SQLite it is
	// the path of a file that does not exist until something opens it.
	URL string
	// SQL holds one connection, in UTC and UTF-8. Scripts do not run on it.
	SQL *sql.DB

	driver driver
}

// A driver reaches the databases of one engine by their URLs.
type driver interface {
	open(url string) (*sql.DB, error)
	// run executes a script as in a session of its own and returns the rows of all its statements.
	run(url, script string) ([][]sql.NullString, error)
}

// A server is a driver whose databases are made and dropped through another one.
type server interface {
	driver
	create(adminURL, name string) error
	// drop succeeds even if a test left sessions open.
	drop(adminURL, name string) error
}

var servers = map[Engine]server{Postgres: postgresDriver{}, MySQL: mysqlDriver{}, MariaDB: mysqlDriver{}}

// New returns an empty database that is dropped when the test ends. If the engine's server
// is not configured it skips the test, or fails it when DECANT_TEST_REQUIRE is 1.
func New(t testing.TB, e Engine) *DB {
	t.Helper()
	var db *DB
	if e == SQLite {
		db = &DB{Engine: e, Name: "main", URL: filepath.Join(t.TempDir(), "test.db"), driver: sqliteDriver{}}
	} else {
		db = newOnServer(t, e)
	}
	var err error
	if db.SQL, err = db.driver.open(db.URL); err != nil {
		t.Fatalf("open %s database: %v", e, err)
	}
	db.SQL.SetMaxOpenConns(1)
	t.Cleanup(func() { _ = db.SQL.Close() })
	return db
}

func newOnServer(t testing.TB, e Engine) *DB {
	t.Helper()
	srv, ok := servers[e]
	if !ok {
		t.Fatalf("unknown engine %q", e)
	}
	adminURL := Require(t, string(e), e.variable())
	u, err := url.Parse(adminURL)
	if err != nil {
		t.Fatalf("%s is not a URL", e.variable())
	}

	name := "decant_" + strings.ToLower(rand.Text()[:12])
	if err := srv.create(adminURL, name); err != nil {
		t.Fatalf("create a database on %s: %v", e.variable(), err)
	}
	t.Cleanup(func() {
		if err := srv.drop(adminURL, name); err != nil {
			t.Errorf("drop %s database %s: %v", e, name, err)
		}
	})
	u.Path = "/" + name
	return &DB{Engine: e, Name: name, URL: u.String(), driver: srv}
}

// Require returns the value of the variable that names a server, or ends the test as New does.
func Require(t testing.TB, server, variable string) string {
	t.Helper()
	value := os.Getenv(variable)
	if value == "" {
		stop := t.Skipf
		if os.Getenv("DECANT_TEST_REQUIRE") == "1" {
			stop = t.Fatalf
		}
		stop("no %s server: set %s, or run make test", server, variable)
	}
	return value
}
