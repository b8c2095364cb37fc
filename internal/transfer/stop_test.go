package transfer_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	_ "github.com/decantdb/decant/db/sqlite"
	_ "github.com/decantdb/decant/file"
	_ "github.com/decantdb/decant/file/csv"
	"github.com/decantdb/decant/internal/event"
	"github.com/decantdb/decant/internal/transfer"
	"github.com/decantdb/decant/job"
)

func TestACopyThatIsCancelledInItsScanSaysThatItWroteNothing(t *testing.T) {
	dir := t.TempDir()
	source := filepath.Join(dir, "t.csv")
	if err := os.WriteFile(source, []byte("id,name\n1,a\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, j := range []job.Copy{{Target: "a.db"}, {Target: "b.db", Atomic: true}, {Target: "c.csv"}} {
		j.Source, j.Target = source, filepath.Join(dir, j.Target)
		ctx, cancel := context.WithCancel(t.Context())
		err := transfer.Copy(ctx, &j, transfer.Options{Events: func(e event.Event) {
			if e.Step == "Scan values" {
				cancel()
			}
		}})
		cancel()
		if stopped, ok := errors.AsType[*transfer.StoppedError](err); !ok || !errors.Is(err, context.Canceled) || stopped.State != "Nothing was written to the target." {
			t.Errorf("%s: got %v", filepath.Base(j.Target), err)
		}
	}
}
