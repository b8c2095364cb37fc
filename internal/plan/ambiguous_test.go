package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/job"
)

func TestAFlagThatMayNameATableOrItsColumn(t *testing.T) {
	for _, c := range [][4]string{
		{"status", "--where", "status=1", "write --where '*=status=1' for the column, or --where '*=1' for the table"},
		{"status", "--where", "Status = id", "two meanings"},
		{"status", "--split-where", "status=1", "two meanings"},
		{"status", "--order-by", "status='a' DESC", "two meanings"},
		{"status", "--columns", "status=1:first,id", "two meanings"},
		{"status other", "--where", "status=1 and id > 2", "--where 'status=status=1 and id > 2' for the column, or --where 'status=(1 and id > 2)' for"},
		{"status", "--where", "*=status=1", ""},
		{"status", "--where", "*=1", ""},
		{"status", "--where", "status=status=1", ""},
		{"status", "--columns", "status=id,status", ""},
		{"status", "--key", "status=id", ""},
		{"status", "--limit", "status=1", ""},
		{"status other", "--where", "status=id > 2", ""},
		{"status other", "--where", "status=(1)", ""},
		{"other", "--where", "other=1", ""},
	} {
		var relations []endpoint.Relation
		tables := map[catalog.Name]*catalog.Table{}
		for name := range strings.FieldsSeq(c[0]) {
			relations = append(relations, endpoint.Relation{Name: catalog.Name{Name: name}})
			tables[catalog.Name{Name: name}] = &catalog.Table{Columns: []*catalog.Column{{Name: "id"}, {Name: "status"}}}
		}
		s, err := plan.Select(&job.Copy{TableFlags: []job.TableFlag{{Flag: c[1], Text: c[2]}}}, catalog.Engine{}, relations)
		if err == nil {
			err = s.CheckFlags(tables, nil)
		}
		if (err == nil) != (c[3] == "") || !strings.Contains(fmt.Sprint(err), c[3]) {
			t.Errorf("%q: got %v", c, err)
		}
	}
}
