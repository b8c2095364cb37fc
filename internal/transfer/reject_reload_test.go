package transfer

import (
	"testing"

	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/job"
)

func TestReloadCommandRepeatsHowTheTargetIsWritten(t *testing.T) {
	const start = "decant copy t.rejects.jsonl TARGET --if-exists append "
	late := plan.Table{Reload: plan.Reload{LateTriggers: true}}
	for _, c := range []struct {
		job   job.Copy
		table plan.Table
		want  string
	}{
		{job: job.Copy{Dialect: "mysql:5.7"}, want: "--dialect mysql:5.7"},
		{job: job.Copy{DriverJars: []string{"h2.jar", "my jars/a,b"}}, want: "--driver-jar h2.jar --driver-jar 'my jars/a,b'"},
		{job: job.Copy{Bulk: job.Bulk{FillNulls: true, RowsPerBatch: 50, Order: []string{"id"}}}, want: "--bulk no-keep-nulls --bulk rows-per-batch=50"},
		{job: job.Copy{Bulk: job.Bulk{FireTriggers: true}}, want: "--bulk fire-triggers"},
		{job: job.Copy{Bulk: job.Bulk{FireTriggers: true, Tablock: true}}, table: late, want: "--bulk tablock"},
	} {
		if got := (&run{job: &c.job}).reloadCommand(&c.table, "t.rejects.jsonl"); got != start+c.want {
			t.Errorf("got  %s\nwant %s", got, start+c.want)
		}
	}
}
