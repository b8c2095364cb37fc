package pack

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/decantdb/decant/file/store"
)

var errKilled = errors.New("killed")

// A mortal folder changes nothing more after some changes, as if its process had died.
type mortal struct {
	store.Folder
	left atomic.Int64
}

func (m *mortal) Move(ctx context.Context, from, to string, overwrite bool) error {
	if m.left.Add(-1) < 0 {
		return errKilled
	}
	return m.Folder.Move(ctx, from, to, overwrite)
}

func (m *mortal) Remove(ctx context.Context, names ...string) error {
	for _, name := range names {
		if m.left.Add(-1) < 0 {
			return errKilled
		} else if err := m.Folder.Remove(ctx, name); err != nil {
			return err
		}
	}
	return nil
}

// export publishes a package whose files all hold its name.
func export(ctx context.Context, folder store.Folder, name string, paths ...string) error {
	s, err := newStage(ctx, folder)
	if err != nil {
		return err
	}
	files := make([]*staged, len(paths))
	for i, path := range paths {
		if files[i], err = s.put(ctx, path, []byte(name)); err != nil {
			return err
		}
	}
	return s.publish(ctx, &Manifest{Format: formatName, Version: formatVersion, Status: complete, Source: Origin{Address: name}}, files, true)
}

// whole returns the name of the package in a folder, or "" if it has none. One that is damaged fails the test.
func whole(t *testing.T, folder store.Folder) string {
	t.Helper()
	m, err := readManifest(t.Context(), folder)
	if errors.Is(err, ErrNoPackage) {
		return ""
	} else if err == nil {
		_, err = checkFiles(t.Context(), folder, m.Files, 1)
	}
	if err != nil {
		t.Fatal(err)
	}
	return m.Source.Address
}

func TestAKillWhilePublishing(t *testing.T) {
	for _, replaces := range []bool{false, true} {
		for changes, err := int64(0), errKilled; err != nil; changes++ {
			t.Run(fmt.Sprint(replaces, changes), func(t *testing.T) {
				folder, openErr := store.OpenFolder(t.Context(), t.TempDir())
				if openErr == nil && replaces {
					openErr = export(t.Context(), folder, "old", "data/a", "data/gone")
				}
				if openErr != nil {
					t.Fatal(openErr)
				}
				dying := &mortal{Folder: folder}
				dying.left.Store(changes)
				if err = export(t.Context(), dying, "new", "data/a", "data/b", "data/c"); err != nil && !errors.Is(err, errKilled) {
					t.Fatal(err)
				}
				if name := whole(t, folder); err == nil && name != "new" {
					t.Errorf("the export is done, but the folder has %q", name)
				}

				// The next export begins by leaving one whole package, or nothing.
				if _, err := newStage(t.Context(), folder); err != nil {
					t.Fatal(err)
				}
				name := whole(t, folder)
				want := map[string][]string{"old": {"data/a", "data/gone", ManifestName}, "new": {"data/a", "data/b", "data/c", ManifestName}}[name]
				if got, err := folder.List(t.Context(), ""); err != nil || !slices.Equal(got, want) || replaces && name == "" {
					t.Errorf("package %q has %q, %v", name, got, err)
				}
			})
			if t.Failed() {
				return
			}
		}
	}
}

func FuzzManifest(f *testing.F) {
	seed, err := (&Manifest{
		Format: formatName, Version: formatVersion, Status: complete, Files: []File{{Path: "data/a.csv"}}, Tables: []Table{{Parts: []Part{{Path: "data/a.csv"}}}},
	}).encode()
	if err != nil {
		f.Fatal(err)
	}
	f.Add(seed)
	f.Fuzz(func(t *testing.T, text []byte) {
		// The checksum would stop nearly every change before anything else is looked at.
		var m Manifest
		if json.Unmarshal(text, &m) == nil {
			text, _ = m.encode()
		}
		parsed, err := parseManifest(text)
		if err != nil {
			return
		}
		for _, file := range parsed.Files {
			if !fs.ValidPath(file.Path) {
				t.Errorf("%q is let through", file.Path)
			}
		}
		_, _ = openRows(nil, parsed)
	})
}
