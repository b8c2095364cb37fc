package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/internal/cast"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/job"
)

func TestARuleThatNeverApplies(t *testing.T) {
	number := catalog.Type{Kind: catalog.Int, Native: "int", Width: 32}
	source := &catalog.Catalog{Engine: dialectOf(t, "mysql").Engine(), Tables: []*catalog.Table{
		{Name: catalog.Name{Name: "t"}, Columns: []*catalog.Column{{Name: "a", Type: number}, {Name: "b", Type: number}}},
	}}
	for _, c := range [][3]string{
		{"", "column t.a to smallint, column t.a to text", `--cast "column t.a to text" never applies`},
		{"", "type int to smallint, column a to text", `here "type int to smallint"`},
		{"", "type int to smallint, type int to text", `The cast rule "type int to text" never applies`},
		{"pgloader", "column t.a to smallint, column t.a to text", `The cast rule "column t.a to text" never applies`},
		{"", "column t.a to text, type int to smallint", ""},
		{"", "column t.a to text, column t.a to text", ""},
	} {
		rules, err := cast.Parse(c[1:2])
		if err != nil {
			t.Fatal(err)
		}
		planner, err := plan.New(plan.Inputs{Job: &job.Copy{Conventions: job.Conventions(c[0])}, Casts: rules, Dialect: dialectOf(t, "postgres"), Source: source, Selection: &plan.Selection{}})
		if err != nil {
			t.Fatal(err)
		}
		_, err = planner.Begin(&catalog.Catalog{})
		got := fmt.Sprint(err)
		if err == nil {
			p, err := planner.Finish(nil)
			got = fmt.Sprint(p.Caveats, err)
		}
		if !strings.Contains(got, c[2]) || c[2] == "" && strings.Contains(got, "never") {
			t.Errorf("%q: got %s", c, got)
		}
	}
}
