package rejects

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fileOf(f *Folder, table string) *File {
	return f.File(&Table{Name: catalog.Name{Name: table}, Columns: []Column{{Name: "v", Kind: catalog.Text}}})
}

func spoolOf(t *testing.T, f *File, values ...string) *Spool {
	t.Helper()
	s, b := f.Spool(), batch.New([]batch.Field{{Name: "v", Type: catalog.Type{Kind: catalog.Text}}})
	for row, v := range values {
		b.Columns[0].AppendBytes([]byte(v))
		must(t, s.Add(Reject{Batch: b, Row: row}))
	}
	return s
}

func kept(t *testing.T, f *File, values ...string) (s *Spool, path string) {
	t.Helper()
	s = spoolOf(t, f, values...)
	must(t, s.Keep())
	path, _ = f.Contents()
	return s, path
}

func TestWithdrawnRowsLeaveNoTrace(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a", "b")
	f := fileOf(NewFolder(dir, "run"), "t")
	if kept(t, f); exists(dir) {
		t.Error("the folder was made for no row")
	}
	first, path := kept(t, f, "a")
	spilled, _ := kept(t, f, slices.Repeat([]string{strings.Repeat("b", 1000)}, 1000)...)
	last, _ := kept(t, f, "c", "d")
	for _, step := range []struct {
		withdraw *Spool
		want     string
	}{{spilled, "[t:a t:c t:d]"}, {spilled, "[t:a t:c t:d]"}, {first, "[t:c t:d]"}} {
		must(t, step.withdraw.Withdraw())
		text, err := os.ReadFile(path)
		must(t, err)
		if rows, err := cellsOf(string(text)); fmt.Sprint(rows) != step.want {
			t.Errorf("got %.80v, %v; want %s", rows, err, step.want)
		}
		if _, intact := examine(path, "run"); !intact {
			t.Error("the sum is wrong")
		}
	}
	must(t, last.Withdraw())
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func TestNamesStayDistinctAndInside(t *testing.T) {
	dir, long := t.TempDir(), strings.Repeat("é", 200)
	must(t, os.WriteFile(filepath.Join(dir, "old"+suffix), []byte("mine"), 0o600))
	folder := NewFolder(dir, "run")
	for _, c := range [][2]string{
		{"../x", "_._x"}, {"a/b", "a_b"}, {`a\b`, "a_b.2"}, {"CON", "_CON"}, {"lpt1.x", "_lpt1.x"}, {"-rf", "_rf"}, {"t", "t"}, {"T", "T.2"}, {"t.2", "t.2.2"},
		{"old", "old.2"}, {long, long[:120]}, {long + "x", long[:120] + ".2"}, {"订单", "订单"},
	} {
		_, path := kept(t, fileOf(folder, c[0]), "v")
		if info, err := os.Stat(path); path != filepath.Join(dir, c[1]+suffix) || err != nil || info.Mode() != fileMode {
			t.Errorf("%q went to %s (%v), want %s", c[0], path, err, c[1])
		}
	}
	if text, _ := os.ReadFile(filepath.Join(dir, "old"+suffix)); string(text) != "mine" {
		t.Errorf("an earlier file now has %q", text)
	}
}

func TestDiscardSparesOthersAndChangedFiles(t *testing.T) {
	dir := t.TempDir()
	_, other := kept(t, fileOf(NewFolder(dir, "other"), "t"), "v")
	folder := NewFolder(dir, "run")
	_, intact := kept(t, fileOf(folder, "t"), "v")
	_, mended := kept(t, fileOf(folder, "u"), "old")
	text, err := os.ReadFile(mended)
	must(t, err)
	must(t, os.WriteFile(mended, []byte(strings.Replace(string(text), `"old"`, `"new"`, 1)), 0o600))
	changed, err := Discard(dir, "run")
	if err != nil || !slices.Equal(changed, []string{mended}) || exists(intact) || !exists(other) || !exists(mended) {
		t.Errorf("got %v, %v", changed, err)
	}
}

func TestFileThatIsGoneFailsTheNextRows(t *testing.T) {
	f := fileOf(NewFolder(t.TempDir(), "run"), "t")
	_, path := kept(t, f, "a")
	must(t, os.Remove(path))
	if err := spoolOf(t, f, "b").Keep(); err == nil {
		t.Error("the rows were lost without an error")
	}
}
