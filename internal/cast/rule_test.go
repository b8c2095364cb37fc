package cast_test

import (
	"flag"
	"os"
	"testing"

	"github.com/decantdb/decant/catalog"
	_ "github.com/decantdb/decant/db/mysql"
	_ "github.com/decantdb/decant/db/postgres"
	_ "github.com/decantdb/decant/db/sqlite"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/cast"
)

// TestMain seeds the properties; -rapid.seed on the command line still wins.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func rule(t *testing.T, text string) *cast.Rule {
	t.Helper()
	rules, err := cast.Parse([]string{text})
	if err != nil {
		t.Fatal(err)
	}
	return rules[0]
}

func TestMatches(t *testing.T) {
	of := func(native string) catalog.Column {
		return catalog.Column{Name: "Total", Type: catalog.Type{Native: native}}
	}
	identity, touched, zero := of("int"), of("timestamp"), of("date")
	identity.Identity, touched.OnUpdate = &catalog.Identity{}, &catalog.OnUpdate{}
	zero.NotNull, zero.Default = true, &catalog.Expr{SQL: "'0000-00-00'", Tree: &catalog.Node{Op: catalog.OpString, Text: "0000-00-00"}}
	type columns = []catalog.Column
	for _, c := range []struct {
		head    string
		yes, no columns
	}{
		{"type int", columns{of("INTEGER"), of("int(10) unsigned zerofill")}, columns{of("bigint"), of("integer[]"), identity}},
		{"type int[]", columns{of("integer[]")}, columns{of("integer")}},
		{"type varchar", columns{of("character varying(9)")}, columns{of("character(9)"), of("character varying(9)[]")}},
		{"type timestamptz", columns{of("timestamp(3) with time zone")}, columns{of("timestamp")}},
		{"type numeric(10, 2)", columns{of("decimal(10,2)")}, columns{of("decimal(10,3)"), of("numeric")}},
		{"type int unsigned", columns{of("int(10) unsigned")}, columns{of("int(11)")}},
		{"type int when unsigned", columns{of("int unsigned")}, columns{of("int")}},
		{"type enum when signed", columns{of("enum('signed','unsigned')")}, nil},
		{"type decimal when (and (= 12 precision) (< 0 scale 4))", columns{of("decimal(12,3)")}, columns{of("decimal(12)"), of("decimal(12,4)"), of("decimal(11,3)")}},
		{"type decimal when (or (>= precision 20) (/= scale 0))", columns{of("decimal(20)"), of("decimal(5,1)")}, columns{of("decimal(19,0)")}},
		{"type decimal when (not (<= precision 9))", columns{of("decimal(10)")}, columns{of("decimal(9)"), of("decimal")}},
		{"type date when default '0000-00-00' and not null", columns{zero}, columns{of("date")}},
		{"type date when default '2000-01-01'", nil, columns{zero}},
		{"type int with extra auto_increment", columns{identity}, columns{of("int")}},
		{"type timestamp with extra on update current timestamp", columns{touched}, columns{of("timestamp")}},
		{"type timestamp", columns{of("timestamp")}, columns{touched}},
		{"column orders.total", columns{of("int"), identity}, nil},
		{"column SHOP.orders.total", columns{of("int")}, nil},
		{"column other.orders.total", nil, columns{of("int")}},
		{"column shop.total", nil, columns{of("int")}},
	} {
		r := rule(t, c.head+" to text")
		for want, list := range map[bool]columns{true: c.yes, false: c.no} {
			for _, column := range list {
				if got := r.Matches(catalog.Name{Schema: "shop", Name: "Orders"}, &column); got != want {
					t.Errorf("%s on %s: got %v", c.head, column.Type.Native, got)
				}
			}
		}
	}
}

func TestTargetTypeKeepsASizeThatFits(t *testing.T) {
	parser := func(name string) func(string) catalog.Type {
		d, err := endpoint.ParseDialect(name)
		if err != nil {
			t.Fatal(err)
		}
		return d.ParseType
	}
	for _, c := range []struct{ from, dialect, action, want string }{
		{"char(9)", "postgres", "to varchar", "varchar(9)"},
		{"char(9)", "postgres", "to varchar drop typemod", "varchar"},
		{"char(9)", "postgres", "to varchar(20)", "varchar(20)"},
		{"char(9)", "postgres", "to text", "text"},
		{"int(11)", "postgres", "to numeric", "numeric"},
		{"enum('a')", "postgres", "to varchar", "varchar"},
		{"decimal(10,2)", "postgres", "to numeric", "numeric(10,2)"},
		{"decimal(10,2)", "mysql", "to decimal unsigned", "decimal(10,2) unsigned"},
		{"datetime(3)", "postgres", "to timestamp with time zone", "timestamp(3) with time zone"},
		{"datetime(3)", "postgres", "to date", "date"},
	} {
		parse := parser(c.dialect)
		if got := rule(t, "column t.c "+c.action).TargetType(parser("mysql")(c.from), parse); got.Native != parse(c.want).Native {
			t.Errorf("%s %s: got %s, want %s", c.from, c.action, got.Native, c.want)
		}
	}
}
