package endpointtest

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/job"
)

func testSettings(t *testing.T, db *database) {
	table, ctx := db.pairs(t, "tuned"), t.Context()
	db.write(t, table, numbered(0, 3))
	allowed, refused := db.harness.Choices()
	change, show := db.harness.Setting()
	with := func(s endpoint.Setting) endpoint.Address {
		a := db.address
		a.Settings = []endpoint.Setting{s}
		return a
	}

	target, err := with(allowed).OpenTarget(ctx)
	must(t, "open the target", err)
	defer target.Close()
	want := strings.Trim(allowed.Value, "'")
	wantEqual(t, "the setting", ask(t, target, show), want)
	must(t, "change it", target.Exec(ctx, change))
	wantEqual(t, "the setting after Exec", ask(t, target, show), want)
	must(t, "change it", target.Transact(ctx, func(s endpoint.Session) error { return s.Exec(ctx, change) }))
	wantEqual(t, "the setting after Transact", ask(t, target, show), want)
	tuned := &database{address: with(allowed), target: db.target, dialect: db.dialect}
	wantRows(t, read(t, tuned.snapshot(t, 2), table.Name), numbered(0, 3))

	for side, open := range map[string]func(endpoint.Address) (io.Closer, error){
		"source": func(a endpoint.Address) (io.Closer, error) { return a.OpenSource(ctx) },
		"target": func(a endpoint.Address) (io.Closer, error) { return a.OpenTarget(ctx) },
	} {
		for _, s := range []endpoint.Setting{refused, {Name: "no_such_setting", Value: "1"}} {
			_, err := open(with(s))
			if !errors.As(err, new(*job.UsageError)) || errors.Is(err, endpoint.ErrConnection) || !strings.Contains(err.Error(), strings.ToLower(s.Name)) {
				t.Errorf("a %s with %s returned %v", side, s.Name, err)
			}
		}
		for _, start := range []string{"1", "1'", `1\'`} {
			if opened, err := open(with(endpoint.Setting{Name: allowed.Name, Value: start + "; DELETE FROM " + db.qualify(table.Name) + "; -- "})); err == nil {
				must(t, "close", opened.Close())
			}
		}
	}
	db.wantCount(t, table, "3")
}
