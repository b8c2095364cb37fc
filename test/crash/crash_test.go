package crash

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

var (
	rounds = flag.Int("rounds", 14, "the number of rounds of TestCrashAndResume")
	seed   = flag.Uint64("seed", 1, "the seed from which the rounds are drawn")
)

// A blow is one way to cut a copy off: a kill in a phase, or an outage of one side.
type blow string

const (
	sourceOutage blow = "source outage"
	targetOutage blow = "target outage"
)

// The rounds go through these in turn, so that even a few have every mode and every blow. The rest is drawn.
var scenarios = []struct {
	mode job.IfExists
	only job.Only
	blow blow
}{
	{"", "", blow(preparing)}, {"", "", blow(copying)}, {"", "", blow(indexing)}, {"", "", blow(finishing)}, {"", "", sourceOutage}, {"", "", targetOutage},
	{job.Replace, "", blow(publishing)}, {job.Replace, "", ""}, {job.Replace, "", blow(indexing)},
	{"", job.OnlyData, ""}, {job.Truncate, "", ""}, {job.Append, "", ""}, {job.Upsert, "", ""}, {job.InsertNew, "", ""},
}

// A round is one copy that is cut off once or twice and then resumed.
type round struct {
	*testing.T
	random         *rand.Rand
	source, target *testdb.DB
	job            decant.Job
	tables         []string
	// old are the rows that the target had before.
	old []string
}

// TestCrashAndResume wants each resumed copy to hold the source as it is by then, and to lack and leave nothing.
func TestCrashAndResume(t *testing.T) {
	var mu sync.Mutex
	counts := map[string]int{}
	t.Cleanup(func() {
		for _, what := range slices.Sorted(maps.Keys(counts)) {
			t.Logf("%4d %s", counts[what], what)
		}
	})
	count := func(what string) {
		mu.Lock()
		defer mu.Unlock()
		counts[what]++
	}
	for number := range *rounds {
		t.Run(fmt.Sprint(number), func(t *testing.T) {
			t.Parallel()
			r := &round{T: t, random: rand.New(rand.NewPCG(*seed, uint64(number)))}
			scenario := scenarios[number%len(scenarios)]
			r.setUp(scenario.mode, scenario.only, scenario.blow)
			// A second blow hits the run that resumes.
			for i, b := range []blow{scenario.blow, ""}[:1+r.random.IntN(2)] {
				r.job.Resume = i > 0
				b, hit := r.strike(b)
				if !hit {
					count("blows that came after the end")
					break
				}
				count("cut off: " + string(b))
				if r.random.IntN(3) > 0 && !r.committed() {
					change(t, r.source, r.random)
					count("changes of the source")
				}
			}
			r.job.Resume = true
			if _, err := decant.Copy(t.Context(), r.job); err != nil {
				t.Fatal(err)
			}
			r.check()
			count("rounds that ended in an equal target")
		})
	}
}

func (r *round) setUp(mode job.IfExists, only job.Only, first blow) {
	pick := func(server bool) testdb.Engine {
		engines := slices.DeleteFunc(slices.Clone(testdb.Engines), func(e testdb.Engine) bool { return server && e == testdb.SQLite })
		return engines[r.random.IntN(len(engines))]
	}
	r.source, r.target, r.tables = bank(r.T, pick(first == sourceOutage)), testdb.New(r.T, pick(first == targetOutage)), bankTables
	r.job = decant.Job{Source: r.source.URL, Target: r.target.URL, IfExists: mode, Only: only, Jobs: 1 + r.random.IntN(4), ChunkBytes: 16 << 10, BatchRows: 100}
	r.Logf("%s to %s, --if-exists %q --only %q --jobs %d", r.source.Engine, r.target.Engine, mode, only, r.job.Jobs)
	if mode.Keyed() {
		r.tables, r.job.Excludes = bankTables[:3], []string{"tag"}
	}
	if mode == "" && only == "" {
		return
	}
	r.prepare(r.target)
	if only == "" {
		r.target.Exec(r.T, "INSERT INTO account VALUES (-1, 'old', 7); INSERT INTO entry VALUES (-1, -1, 'old'); INSERT INTO word VALUES ('old', 7)")
	}
	if mode == job.Upsert {
		r.target.Exec(r.T, "INSERT INTO account VALUES (5, 'to be overwritten', 7)")
	}
	if mode != job.Replace && mode != job.Truncate {
		r.old = slices.DeleteFunc(contents(r.T, r.target, r.tables), func(row string) bool { return strings.Contains(row, "overwritten") })
	}
}

// prepare gives a database the tables that the job is to find.
func (r *round) prepare(db *testdb.DB) {
	j := decant.Job{Source: r.source.URL, Target: db.URL, Only: job.OnlySchema}
	if r.job.IfExists != job.Replace {
		j.Without = []job.Part{job.Triggers}
	}
	if _, err := decant.Copy(r.Context(), j); err != nil {
		r.Fatal(err)
	}
}

// strike runs the job under a blow, or under any if that is empty, and reports whether it was cut off.
func (r *round) strike(b blow) (_ blow, hit bool) {
	fresh := r.job.IfExists == job.Replace || r.job.IfExists == "" && r.job.Only == ""
	blows := []blow{blow(copying), blow(copying), blow(preparing), blow(finishing)}
	if fresh {
		blows = append(blows, blow(indexing))
	}
	if r.source.Engine != testdb.SQLite {
		blows = append(blows, sourceOutage)
	}
	if r.target.Engine != testdb.SQLite {
		blows = append(blows, targetOutage)
	}
	if b == "" {
		b = blows[r.random.IntN(len(blows))]
	}
	j := r.job
	j.Retries = job.NoRetries
	switch b {
	case sourceOutage:
		j.Source = r.source.Proxy(r.T, r.random.Int64N(250<<10))
	case targetOutage:
		j.Target = r.target.Proxy(r.T, r.random.Int64N(300<<10))
	default:
		events := map[phase]int{preparing: 2, copying: 25, indexing: 2, publishing: 2, finishing: 2}[phase(b)]
		if fresh && !j.Resume && phase(b) != publishing && r.target.Engine != testdb.SQLite {
			events += 6
		}
		d := doom{Job: j, Phase: phase(b), Event: r.random.IntN(events), Delay: time.Duration(r.random.IntN(3)*r.random.IntN(2000)) * time.Microsecond}
		r.Logf("killed %v after event %d of %s", d.Delay, d.Event, b)
		return "killed while " + b, killed(r.T, d)
	}
	_, err := decant.Copy(r.Context(), j)
	r.Logf("%s: %v", b, err)
	if err != nil && !errors.Is(err, endpoint.ErrConnection) {
		r.Fatal("that is no lost connection")
	}
	return b, err != nil
}

// committed reports whether the copy has got so far that its rows stay as they are: it has dropped its ledger, or has added its rows to others.
func (r *round) committed() bool {
	names := structure(r.T, r.target)
	has := func(part string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, part) })
	}
	if joins := r.job.IfExists == job.Append || r.job.IfExists == job.InsertNew; has("decant_ledger_") && !joins || !has("word") {
		return false
	}
	// This waits for a commit that is still on its way.
	if r.target.Engine == testdb.Postgres {
		r.target.Exec(r.T, "BEGIN; LOCK TABLE entry IN SHARE MODE; COMMIT")
	} else if r.target.Engine != testdb.SQLite {
		r.target.Exec(r.T, "LOCK TABLES entry WRITE; UNLOCK TABLES")
	}
	return len(r.target.Query(r.T, "SELECT 1 FROM entry WHERE id > 0 LIMIT 1")) > 0
}

func (r *round) check() {
	got, want := contents(r.T, r.target, r.tables), slices.Sorted(slices.Values(append(contents(r.T, r.source, r.tables), r.old...)))
	if r.job.IfExists == job.Upsert {
		// An upsert carries no deletes, so a row may stay that the source has lost since it was copied.
		got = slices.DeleteFunc(got, func(row string) bool { return strings.HasPrefix(row, "entry") && !slices.Contains(want, row) })
	}
	if diff := cmp.Diff(want, got); diff != "" {
		r.Errorf("rows (-want +got):\n%.2000s", diff)
	}
	if _, err := decant.Verify(r.Context(), r.job); err != nil {
		r.Error(err)
	}
	// The same job without any crash must give the same objects, and the same next number.
	unharmed, j := testdb.New(r.T, r.target.Engine), r.job
	if j.Target, j.Resume = unharmed.URL, false; j.IfExists != "" || j.Only != "" {
		r.prepare(unharmed)
	}
	if _, err := decant.Copy(r.Context(), j); err != nil {
		r.Fatal(err)
	}
	if diff := cmp.Diff(structure(r.T, unharmed), structure(r.T, r.target)); diff != "" {
		r.Errorf("objects (-want +got):\n%s", diff)
	}
	const next = "INSERT INTO account (name, balance) VALUES ('next', 0); SELECT id FROM account WHERE name = 'next'"
	if diff := cmp.Diff(unharmed.Query(r.T, next), r.target.Query(r.T, next)); diff != "" {
		r.Errorf("the counter (-want +got):\n%s", diff)
	}
}
