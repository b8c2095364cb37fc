//go:build cgo

package duckdb

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/internal/testdb/duck"
	"github.com/decantdb/decant/job"
)

// A halt is a job whose process stands still once so many chunks are committed.
type halt struct {
	Job    decant.Job
	Chunks int
}

const haltVariable = "DECANT_TEST_HALT"

func TestMain(m *testing.M) {
	var h halt
	if json.Unmarshal([]byte(os.Getenv(haltVariable)), &h) != nil {
		os.Exit(m.Run())
	}
	_, err := decant.Copy(context.Background(), h.Job, decant.WithEvents(func(e decant.Event) {
		if e.Kind == decant.EventChunkDone {
			h.Chunks--
		}
		if e.Kind == decant.EventProgress && h.Chunks <= 0 {
			fmt.Println("halted")
			_, _ = io.Copy(io.Discard, os.Stdin)
		}
	}))
	fmt.Println(err)
}

// start returns when the process stands still, in the middle of a chunk.
func start(t *testing.T, h halt) (kill func()) {
	t.Helper()
	text, _ := json.Marshal(h)
	command := exec.CommandContext(t.Context(), os.Args[0])
	command.Env = append(os.Environ(), haltVariable+"="+string(text))
	_, _ = command.StdinPipe()
	out, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	if line, _ := bufio.NewReader(out).ReadString('\n'); line != "halted\n" {
		t.Fatalf("the copy ended by itself: %s", line)
	}
	return func() { _, _ = command.Process.Kill(), command.Wait() }
}

func TestKillAndResume(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		mode   job.IfExists
		change string
	}{
		"unchanged":        {job.Fail, "SELECT 1"},
		"a parent changed": {job.Fail, "UPDATE parent SET note = 'other' WHERE id = 12"},
		"a child changed":  {job.Truncate, "UPDATE child SET parent = 13 WHERE id = 12"},
		"replacing":        {job.Replace, "UPDATE parent SET note = 'other' WHERE id = 12"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			source := database(t, testdb.SQLite, family+`WITH RECURSIVE n(i) AS (SELECT 10 UNION ALL SELECT i + 1 FROM n WHERE i < 4009)
				INSERT INTO parent SELECT i, 'k' || i, 'new' FROM n; INSERT INTO child SELECT id, id FROM parent`)
			target := duck.New(t, "")
			if c.mode != job.Fail {
				target = filled(t)
			}
			j := decant.Job{Source: source.URL, Target: target.URL, IfExists: c.mode, ChunkBytes: 8000}
			kill := start(t, halt{j, 7})
			j.Resume = true
			_, err := decant.Copy(t.Context(), j)
			wantError(t, err, "the file is locked by")
			kill()

			expect(t, target, "SELECT count(*) FROM duckdb_tables() WHERE table_name LIKE 'decant_ledger%'", "1")
			source.Exec(t, c.change)
			mustCopy(t, j.Source, j.Target, j)
			expect(t, target, "SELECT count(*), (SELECT count(*) FROM duckdb_tables()) FROM child", "4000|3")
		})
	}
}
