package mongodb

import (
	"cmp"
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/decantdb/decant"
	_ "github.com/decantdb/decant/db/mongodb"
	_ "github.com/decantdb/decant/db/mysql"
	_ "github.com/decantdb/decant/db/postgres"
	_ "github.com/decantdb/decant/db/sqlite"
	_ "github.com/decantdb/decant/file/all"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/internal/testdb/mongotest"
)

// A route is a source, and an empty MongoDB database to copy it to.
type route struct {
	*testing.T
	from *testdb.DB
	to   *mongotest.DB
}

func newRoute(t *testing.T, e testdb.Engine, script string) route {
	t.Helper()
	t.Parallel()
	r := route{T: t, to: mongotest.New(t), from: testdb.New(t, e)}
	r.from.Exec(t, script)
	return r
}

func (r route) job(j decant.Job) decant.Job {
	j.Source, j.Target = cmp.Or(j.Source, r.from.URL), cmp.Or(j.Target, r.to.URL)
	if j.OnError != "" {
		j.Rejects = r.TempDir()
	}
	return j
}

func (r route) try(j decant.Job) (*decant.Report, error) { return decant.Copy(r.Context(), r.job(j)) }

// copy also verifies, as a command of its own.
func (r route) copy(j decant.Job) *decant.Report {
	r.Helper()
	report, err := r.try(j)
	if err != nil {
		r.Fatalf("copy: %v", err)
	}
	j.Resume = false
	if report, err := decant.Verify(r.Context(), r.job(j)); err != nil {
		found, _ := json.Marshal(report.Verification)
		r.Fatalf("verify: %v\n%.3000s", err, found)
	}
	return report
}

// fails wants an error with all of some texts.
func (r route) fails(j decant.Job, texts ...string) {
	r.Helper()
	_, err := r.try(j)
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			r.Fatalf("got %v, want an error with %q", err, text)
		}
	}
}

// rejects wants a copy that sets so many rows aside.
func (r route) rejects(j decant.Job, count int64) (file string) {
	r.Helper()
	j.OnError = "reject"
	report, err := r.try(j)
	if report == nil || report.Status != "incomplete" || report.Total.Errors != count {
		r.Fatalf("got %v, want %d rejected rows", err, count)
	}
	return report.Rejects[0].File
}

func (r route) differs(j decant.Job) {
	r.Helper()
	if _, err := decant.Verify(r.Context(), r.job(j)); err == nil || !strings.Contains(err.Error(), "differ") {
		r.Errorf("verify: got %v, want a difference", err)
	}
}

func (r route) same(what string, got, want any) {
	r.Helper()
	if diff := gocmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		r.Errorf("%s (-want +got):\n%.3000s", what, diff)
	}
}

func (r route) holds(collection string, documents ...string) {
	r.Helper()
	r.same(collection, r.to.Documents(r, collection), mongotest.Canonical(r, documents...))
}

func (r route) hasOnly(collections ...string) {
	r.Helper()
	r.same("collections", r.to.Collections(r), collections)
}

// tool runs one of MongoDB's own against the target, and returns its output.
func (r route) tool(name string, args ...string) string {
	r.Helper()
	if _, err := exec.LookPath(name); err != nil {
		r.Skipf("%s is not installed", name)
	}
	out, err := exec.CommandContext(r.Context(), name, append([]string{"--uri", r.to.URL, "--db", r.to.Name}, args...)...).Output()
	if err != nil {
		r.Fatalf("%s: %v", name, err)
	}
	return string(out)
}

// converted returns the counts of a report by column and the first words of the conversion.
func converted(report *decant.Report) map[string]int64 {
	counts := map[string]int64{}
	for _, c := range report.Conversions {
		if c.Values > 0 {
			counts[c.Column+": "+strings.Join(strings.Fields(c.Detail)[:2], " ")] = c.Values
		}
	}
	return counts
}
