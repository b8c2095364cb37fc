package store_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	_ "github.com/decantdb/decant/file/s3"
	"github.com/decantdb/decant/file/store"
	"github.com/decantdb/decant/internal/testdb/testbucket"
)

// A place is an empty Folder, and the addresses within it.
type place struct {
	store.Folder
	t  *testing.T
	at func(name string) string
}

func localPlace(t *testing.T) *place {
	dir := t.TempDir()
	return newPlace(t, func(name string) string { return dir + "/out/" + name })
}

func newPlace(t *testing.T, at func(string) string) *place {
	folder, err := store.OpenFolder(t.Context(), at(""))
	must(t, err)
	t.Cleanup(func() { must(t, folder.Close()) })
	return &place{folder, t, at}
}

func everywhere(t *testing.T, test func(t *testing.T, p *place)) {
	t.Run("local", func(t *testing.T) { test(t, localPlace(t)) })
	t.Run("s3", func(t *testing.T) { test(t, newPlace(t, testbucket.New(t).URL)) })
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fails wants an error of the given kind, if any, with all the words.
func fails(t *testing.T, err, kind error, words ...string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) || slices.ContainsFunc(words, func(w string) bool { return !strings.Contains(err.Error(), w) }) {
		t.Errorf("got error %v, want %v with %q", err, kind, words)
	}
}

func (p *place) put(name, content string) {
	p.t.Helper()
	u, err := p.Create(p.t.Context(), name)
	must(p.t, err)
	_, err = io.WriteString(u, content)
	must(p.t, errors.Join(err, u.Close()))
	u.Abort()
}

func (p *place) object(name string) store.Object {
	p.t.Helper()
	o, err := p.Find(p.t.Context(), name)
	must(p.t, err)
	return o
}

func (p *place) holds(under string, want ...string) {
	p.t.Helper()
	if got, err := p.List(p.t.Context(), under); err != nil || !slices.Equal(got, want) {
		p.t.Errorf("under %q: got %q, %v; want %q", under, got, err, want)
	}
}

func (p *place) reads(name, want string) {
	p.t.Helper()
	if got, err := read(p.t, p.object(name), 0); err != nil || got != want {
		p.t.Errorf("%s: got %.40q, %v; want %.40q", name, got, err, want)
	}
}

func read(t *testing.T, o store.Object, offset int64) (string, error) {
	r, err := o.Open(t.Context(), offset)
	if err != nil {
		return "", err
	}
	defer r.Close()
	data, err := io.ReadAll(r)
	return string(data), err
}

// found describes what is at an address as "table=content,content table=content".
func found(t *testing.T, where string) (string, error) {
	f, err := store.Find(t.Context(), where, 0)
	if err != nil {
		return "", err
	}
	defer f.Close()
	var groups []string
	for _, g := range f.Groups {
		parts := make([]string, len(g.Parts))
		for i, p := range g.Parts {
			if parts[i], err = read(t, p, 0); err != nil {
				return "", err
			}
		}
		groups = append(groups, g.Name+"="+strings.Join(parts, ","))
	}
	return strings.Join(groups, " "), nil
}

func finds(t *testing.T, where, want string) {
	t.Helper()
	if got, err := found(t, where); err != nil || got != want {
		t.Errorf("%s: got %.80q, %v; want %.80q", where, got, err, want)
	}
}

func noise(size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return string(data)
}

func TestFolder(t *testing.T) {
	everywhere(t, func(t *testing.T, p *place) {
		ctx, odd := t.Context(), "d/ä +%41&#=.csv"
		p.holds("")
		_, err := p.Find(ctx, "a")
		fails(t, err, fs.ErrNotExist, "/a")
		p.put("a", "1")
		p.put("d-empty", "")
		p.put(odd, "2")
		p.holds("", "a", "d-empty", odd)
		p.holds("d", odd)
		p.holds("none")
		p.reads("d-empty", "")
		_, err = p.Create(ctx, "a")
		fails(t, err, fs.ErrExist)

		fails(t, p.Move(ctx, odd, "a", false), fs.ErrExist)
		fails(t, p.Move(ctx, "none", "a", true), fs.ErrNotExist)
		p.reads("a", "1")
		must(t, p.Move(ctx, odd, "a", true))
		must(t, store.MoveAll(ctx, p.Folder, []store.Renaming{{From: "a", To: "x/y/a"}, {From: "d-empty", To: "x/b"}}, false))
		p.holds("", "x/b", "x/y/a")
		p.reads("x/y/a", "2")
		must(t, p.Remove(ctx, "x/b", "none", "x/y/a"))
		p.holds("")
	})
}

func TestNoNameLeavesAFolder(t *testing.T) {
	everywhere(t, func(t *testing.T, p *place) {
		p.put("a", "1")
		for _, name := range []string{"../x", "d/../../x", "/x", `..\x`, ".", "..", "x\x00"} {
			_, created := p.Create(t.Context(), name)
			_, found := p.Find(t.Context(), name)
			_, listed := p.List(t.Context(), name)
			for _, err := range []error{created, found, listed, p.Move(t.Context(), "a", name, true), p.Remove(t.Context(), name)} {
				fails(t, err, fs.ErrInvalid)
			}
		}
		p.holds("", "a")
	})
}

func TestUnfinishedUploadsLeaveNothing(t *testing.T) {
	everywhere(t, func(t *testing.T, p *place) {
		for _, size := range []int{10, 6 << 20} {
			for _, cancelled := range []bool{false, true} {
				ctx, cancel := context.WithCancel(t.Context())
				u, err := p.Create(ctx, "d/a")
				must(t, err)
				_, err = u.Write(make([]byte, size))
				must(t, err)
				if cancelled {
					cancel()
					fails(t, u.Close(), context.Canceled)
				}
				u.Abort()
				cancel()
				fails(t, u.Close(), nil)
				p.holds("")
			}
		}
	})
}

func TestOneOfTwoWritersWins(t *testing.T) {
	everywhere(t, func(t *testing.T, p *place) {
		first, err := p.Create(t.Context(), "a")
		must(t, err)
		second, err := p.Create(t.Context(), "a")
		must(t, first.Close())
		if err == nil {
			err = second.Close()
		}
		fails(t, err, fs.ErrExist)
	})
}

func TestOneOfManyMovesWins(t *testing.T) {
	dir := localPlace(t)
	var moves sync.WaitGroup
	var won atomic.Int32
	for i := range 8 {
		p := newPlace(t, dir.at)
		p.put(fmt.Sprint(i), "")
		moves.Go(func() {
			if p.Move(t.Context(), fmt.Sprint(i), "a", false) == nil {
				won.Add(1)
			}
		})
	}
	if moves.Wait(); won.Load() != 1 {
		t.Errorf("%d moves took the name", won.Load())
	}
}

func TestObject(t *testing.T) {
	content := noise(11<<20 + 7)
	everywhere(t, func(t *testing.T, p *place) {
		p.put("d/a.csv.gz", content)
		o := p.object("d/a.csv.gz")
		if path.Base(o.Name()) != "a.csv.gz" || o.Base() != "a.csv" || o.Size() != int64(len(content)) || !o.Seekable() {
			t.Errorf("got %s, %s, %d bytes", o.Name(), o.Base(), o.Size())
		}
		for _, offset := range []int{0, 9 << 20, len(content), len(content) + 1} {
			if got, err := read(t, o, int64(offset)); err != nil || got != content[min(offset, len(content)):] {
				t.Errorf("from %d: got %d bytes, %v", offset, len(got), err)
			}
		}
		r, err := o.Random(t.Context())
		must(t, err)
		defer r.Close()
		var reads sync.WaitGroup
		for _, at := range [][2]int{{0, 4}, {2, 100}, {1<<20 - 3, 10}, {5 << 20, 3 << 20}, {len(content) - 8, 8}, {len(content) - 3, 9}, {len(content) + 1, 1}} {
			reads.Go(func() {
				got, want := make([]byte, at[1]), make([]byte, at[1])
				n, err := r.ReadAt(got, int64(at[0]))
				m, wantErr := strings.NewReader(content).ReadAt(want, int64(at[0]))
				if !bytes.Equal(got[:n], want[:m]) || !errors.Is(err, wantErr) {
					t.Errorf("at %v: got %d bytes, %v", at, n, err)
				}
			})
		}
		reads.Wait()
	})
}

func TestChangedFileIsNotRead(t *testing.T) {
	everywhere(t, func(t *testing.T, p *place) {
		p.put("a", "old")
		o := p.object("a")
		p.put("b", "newer")
		must(t, p.Move(t.Context(), "b", "a", true))
		_, err := read(t, o, 0)
		fails(t, err, store.ErrChanged, o.Name())
		if p.object("a").Version() == o.Version() {
			t.Error("the version is the same")
		}
		must(t, p.Remove(t.Context(), "a"))
		_, err = read(t, o, 0)
		fails(t, err, store.ErrChanged)
	})
}

func TestFind(t *testing.T) {
	everywhere(t, func(t *testing.T, p *place) {
		for name, content := range map[string]string{
			"sales_10.csv": "10", "sales_2.csv.gz": packed(t, "a.gz", "2"), "sales_1.csv": "1", "odd[1].tsv": "odd", "odd1.tsv": "plain",
			".hidden.csv": "no", "_SUCCESS": "", "~$lock.xlsx": "no", "all.zip": archive(t, "b.csv", "b", "a.csv", "a"),
			"trips/y=1/part-0-ab.csv": "t1", "trips/y=2/part-0-cd.csv": "t2", "trips/.unfinished/part-0.csv": "no", "trips/_temporary/part-0.csv": "no",
		} {
			p.put(name, content)
		}
		for where, want := range map[string]string{
			"sales_2.csv.gz": "sales_2=2", "sales_*": "sales=1,2,10", "sales_?.csv": "sales_1=1", "*.csv": "sales=1,10", "odd[1].tsv": "odd[1]=odd",
			"odd[0-9].tsv": "odd1=plain", "all.zip": "a=a b=b", "trips/*/*.csv": "trips=t1,t2", ".hid*": ".hidden=no",
			"": "a=a b=b odd1=plain odd[1]=odd sales_1=1 sales_2=2 sales_10=10", "trips/": "trips=t1,t2",
		} {
			finds(t, p.at(where), want)
		}
		for _, where := range []string{"none.csv", "none*.csv", "none/"} {
			_, err := found(t, p.at(where))
			fails(t, err, fs.ErrNotExist, where)
		}
	})
}
