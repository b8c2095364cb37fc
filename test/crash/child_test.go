// Package crash kills copies and cuts their connections at seeded random points, and resumes them.
package crash

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/decantdb/decant"
	_ "github.com/decantdb/decant/db/mysql"
	_ "github.com/decantdb/decant/db/postgres"
	_ "github.com/decantdb/decant/db/sqlite"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/internal/event"
)

// A phase is a part of a copy, as its events show it.
type phase string

const (
	preparing  phase = "preparing"
	copying    phase = "copying"
	indexing   phase = "indexing"
	publishing phase = "publishing"
	finishing  phase = "finishing"
)

func phaseOf(e decant.Event) phase {
	switch {
	case e.Kind == decant.EventPlanned || e.Section == event.Before && e.Step != "Read catalogs":
		return preparing
	case e.Kind == decant.EventProgress || e.Kind == decant.EventChunkDone:
		return copying
	case e.Section != event.After:
		return ""
	case e.Table != nil:
		return indexing
	case e.Step == dialect.StepPublish:
		return publishing
	default:
		return finishing
	}
}

// A doom is a job, and when its process is to be killed: a moment after one of the events of a phase.
type doom struct {
	Job   decant.Job
	Phase phase
	Event int
	Delay time.Duration
}

const doomVariable = "DECANT_TEST_DOOM"

func TestMain(m *testing.M) {
	if text := os.Getenv(doomVariable); text != "" {
		if err := meet(text); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
		return
	}
	os.Exit(m.Run())
}

func meet(text string) error {
	var d doom
	if err := json.Unmarshal([]byte(text), &d); err != nil {
		return err
	}
	self, err := os.FindProcess(os.Getpid())
	if err != nil {
		return err
	}
	_, err = decant.Copy(context.Background(), d.Job, decant.WithEvents(func(e decant.Event) {
		if phaseOf(e) != d.Phase {
			return
		}
		if d.Event--; d.Event == -1 {
			time.AfterFunc(d.Delay, func() { _ = self.Kill() })
		}
	}))
	return err
}

// killed runs a job in a process of its own, and reports whether that was killed before it was done.
func killed(t *testing.T, d doom) bool {
	t.Helper()
	text, err := json.Marshal(d)
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), os.Args[0])
	command.Env = append(os.Environ(), doomVariable+"="+string(text))
	output, err := command.CombinedOutput()
	if command.ProcessState == nil || len(output) > 0 {
		t.Fatalf("the copy failed by itself: %v: %s", err, strings.TrimSpace(string(output)))
	}
	return err != nil
}
