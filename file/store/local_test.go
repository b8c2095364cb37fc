//go:build unix

package store_test

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/decantdb/decant/file/store"
)

func TestNoLinkLeavesAFolder(t *testing.T) {
	p, outside := localPlace(t), t.TempDir()
	p.put("a", "1")
	must(t, errors.Join(os.WriteFile(outside+"/x", nil, 0o600), os.Symlink(outside, p.at("d")), os.Symlink(outside+"/x", p.at("link"))))
	_, created := p.Create(t.Context(), "d/y")
	_, found := p.Find(t.Context(), "link")
	for _, err := range []error{created, found, p.Move(t.Context(), "a", "d/x", true), p.Remove(t.Context(), "d/x")} {
		fails(t, err, nil, "symbolic link")
	}
	if left, _ := filepath.Glob(outside + "/*"); len(left) != 1 {
		t.Errorf("outside are %q", left)
	}
}

func TestPermissions(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o027))
	p := localPlace(t)
	wantMode := func(want fs.FileMode) {
		t.Helper()
		info, err := os.Stat(p.at("a"))
		if must(t, err); info.Mode() != want {
			t.Errorf("got %v, want %v", info.Mode(), want)
		}
	}
	p.put("a", "1")
	wantMode(0o640)
	p.put("b", "2")
	must(t, errors.Join(os.Chmod(p.at("a"), 0o600), p.Move(t.Context(), "b", "a", true)))
	wantMode(0o600)

	must(t, syscall.Mkfifo(p.at("pipe"), 0o600))
	fails(t, p.Move(t.Context(), "a", "pipe", true), nil, "not a regular file")
}

func TestCloseRemovesWhatItMade(t *testing.T) {
	dir := t.TempDir()
	p := newPlace(t, func(name string) string { return dir + "/a/b/" + name })
	p.put("c/d", "")
	must(t, errors.Join(p.Remove(t.Context(), "c/d"), p.Close()))
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("got %v, %v", left, err)
	}
}

func TestChangeDuringARead(t *testing.T) {
	p := localPlace(t)
	p.put("a", "one two")
	r, err := p.object("a").Open(t.Context(), 0)
	must(t, err)
	defer r.Close()
	_, err = r.Read(make([]byte, 3))
	must(t, errors.Join(err, os.Truncate(p.at("a"), 4)))
	_, err = io.ReadAll(r)
	fails(t, err, store.ErrChanged)
}

func TestPipe(t *testing.T) {
	pipe, temporary := t.TempDir()+"/rows", t.TempDir()
	t.Setenv("TMPDIR", temporary)
	must(t, syscall.Mkfifo(pipe, 0o600))
	workbook := archive(t, "[Content_Types].xml", "")
	for content, want := range map[string]string{
		"": "rows=", "x": "rows=x", packed(t, "a.gz", "x"): "rows=x", packed(t, "a.zst", "x"): "rows=x", packed(t, "a.zip", "x"): "a=x", workbook: "rows=" + workbook,
	} {
		go os.WriteFile(pipe, []byte(content), 0) //nolint:errcheck // the reader tells
		finds(t, pipe, want)
	}

	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	_, err := store.Find(ctx, pipe, 0)
	fails(t, err, context.DeadlineExceeded)
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}
