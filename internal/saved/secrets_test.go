package saved

import (
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"

	_ "github.com/decantdb/decant/db/clickhouse"
	_ "github.com/decantdb/decant/db/jdbc"
	_ "github.com/decantdb/decant/db/mongodb"
	_ "github.com/decantdb/decant/db/mysql"
	_ "github.com/decantdb/decant/db/oracle"
	_ "github.com/decantdb/decant/db/postgres"
	_ "github.com/decantdb/decant/db/sqlite"
	_ "github.com/decantdb/decant/db/sqlserver"
	"github.com/decantdb/decant/endpoint"
	_ "github.com/decantdb/decant/file/all"
)

func TestSecretsStayOutOfTheFile(t *testing.T) {
	for given, want := range map[string]string{
		"postgres://ann:hunter2@db/shop":                                     "postgres://ann@db/shop",
		"postgres://ann:hunter2@#%/ x+y@db:5/shop?sslmode=require":           "postgres://ann@db:5/shop?sslmode=require",
		"mysql://db/shop?user=ann&password=hunter2":                          "mysql://ann@db/shop",
		"postgres://ann:hunter2@db/shop?sslpassword=hunter2%26&sslkey=/k":    "postgres://ann@db/shop?sslkey=%2Fk&sslpassword=***",
		"mongodb://db/shop?authMechanismProperties=A:hunter2":                "mongodb://db/shop?authMechanismProperties=***",
		"db2://db/shop?accessToken=hunter2":                                  "db2://db/shop?accessToken=***",
		"jdbc:postgresql://db/shop?user=ann&password=hunter2%26&ssl=true":    "jdbc:postgresql://db/shop?user=ann&password=***&ssl=true",
		"jdbc:mysql://ann:hunter2@db/shop?allowPublicKeyRetrieval=true":      "jdbc:mysql://ann:***@db/shop?allowPublicKeyRetrieval=true",
		"jdbc:sqlserver://db;databaseName=shop;password={a;hunter2};user=sa": "jdbc:sqlserver://db;databaseName=shop;password=***;user=sa",
		"jdbc:oracle:thin:scott/hunter2@//db:1521/shop":                      "jdbc:oracle:thin:scott/***@//db:1521/shop",
		"jdbc:h2:/shop;USER=ann;PASSWORD=a&hunter2;MODE=MySQL":               "jdbc:h2:/shop;USER=ann;PASSWORD=***;MODE=MySQL",
		"jdbc:derby://db/shop#password=hunter2%3B&user=ann":                  "jdbc:derby://db/shop#user=ann",
		"jdbc:teradata://db/USER=ann,PASSWORD=hunter2,TMODE=ANSI":            "jdbc:teradata://db/USER=ann,PASSWORD=***",
		"jdbc:other://db?token=hunter2&a=b&token=hunter2x":                   "jdbc:other://db?token=***&a=b&token=***",
		"https://ann:hunter2@web/a.csv?x=hunter2":                            "https://***@web/a.csv?***",
		"s3://lake/sales/?region=eu-west-1":                                  "s3://lake/sales/?region=eu-west-1",
		"s3://lake/sales/?endpoint=http://a:hunter2@store":                   "s3://lake/sales/?***",
	} {
		s, ring := newStore(t)
		c := save(t, s, Draft{Name: "a", Address: given, Keep: true})
		if text, _ := os.ReadFile(s.Path()); c.Address != want || strings.Contains(string(text), "hunter2") {
			t.Errorf("%s is saved as %s, want %s", given, text, want)
		}
		// Saving it as it is shown changes nothing.
		save(t, New(s.folder, ring), Draft{Name: "a", Address: c.Address, Replaces: "a", Keep: true})
		back := address(t, New(s.folder, ring), "a")
		if got, want := parse(t, back), parse(t, given); !reflect.DeepEqual(got, want) {
			t.Errorf("%s comes back as %s", given, back)
		}
	}
}

func parse(t *testing.T, text string) endpoint.Address {
	t.Helper()
	a, err := endpoint.ParseAddress(text)
	if err != nil {
		t.Fatal(err)
	}
	if a.Scheme == "jdbc" {
		where, _, _ := strings.Cut(string(a.Where), "#")
		a.Where = endpoint.Secret(where)
	}
	return a
}

func TestSecretsAreAskedFor(t *testing.T) {
	const typed = "p@ss &=%41;+"
	for _, given := range []string{"postgres://ann@db/shop?sslpassword=x", "jdbc:postgresql://db/shop?password=x&sslpassword=y"} {
		folder := t.TempDir()
		save(t, New(folder, nil), Draft{Name: "a", Address: given})
		s := New(folder, nil)
		_, err := s.Address("a")
		missing, ok := errors.AsType[*MissingError](err)
		if !ok || missing.Secrets[len(missing.Secrets)-1] != "sslpassword" {
			t.Fatalf("%s: %v", given, err)
		}
		if err := s.Tell(missing.Connection, map[string]string{Password: typed, "sslpassword": typed}, false); err != nil {
			t.Fatal(err)
		}
		if a := parse(t, address(t, s, "a")); a.Password != typed || a.Secrets["sslpassword"] != typed {
			t.Errorf("%s is filled as %s", given, address(t, s, "a"))
		}
	}
}

func TestASecretCannotAddToTheAddress(t *testing.T) {
	s, _ := newStore(t)
	c := save(t, s, Draft{Name: "a", Address: "jdbc:sqlserver://db;password=***"})
	if err := s.Tell(c, map[string]string{Password: "x;serverName=other"}, false); err == nil || !strings.Contains(err.Error(), "braces") {
		t.Errorf("got %v", err)
	}
	if _, err := s.Save(Draft{Name: "b", Address: "/shop.db", Password: "x"}); err == nil {
		t.Error("a file took a password")
	}
}

func TestPathsBecomeAbsolute(t *testing.T) {
	here := t.TempDir()
	t.Chdir(here)
	for given, want := range map[string]string{
		"shop.db": "$/shop.db", "sqlite:data/x": "sqlite:$/data/x", "out/": "$/out/", "sales_*.csv": "$/sales_*.csv", "/a/shop.db": "/a/shop.db",
		"file:a.csv": "file:$/a.csv", "jdbc:sqlite:shop.db?cache_size=5": "jdbc:sqlite:$/shop.db?cache_size=5",
		"jdbc:h2:./shop;USER=a": "jdbc:h2:$/shop;USER=a", "jdbc:h2:file:./shop": "jdbc:h2:file:$/shop",
		"jdbc:h2:~/shop": "jdbc:h2:~/shop", "jdbc:h2:tcp://db/shop": "jdbc:h2:tcp://db/shop", "jdbc:h2:mem:a": "jdbc:h2:mem:a",
		"postgres://db/shop?sslrootcert=ca.pem": "postgres://db/shop?sslrootcert=" + escape(here+"/ca.pem"),
		"postgres://db/shop?sslrootcert=system": "postgres://db/shop?sslrootcert=system",
	} {
		if got, _, err := split(given); err != nil || got != strings.ReplaceAll(want, "$", here) {
			t.Errorf("%s is saved as %s, %v", given, got, err)
		}
	}
}

func TestWhatCannotBeSaved(t *testing.T) {
	for _, text := range []string{"", "-", "nonsense", "sqlite::memory:", "http:a", "mysql://a/b? c=d", "a\xff.db", strings.Repeat("a", maxAddressBytes) + ".db"} {
		if public, _, err := split(text); err == nil {
			t.Errorf("%q is saved as %q", text, public)
		}
	}
}
