package pack

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io/fs"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/decantdb/decant/file/store"
)

const (
	// Unfinished is the hidden folder in which an export's files lie until all are written.
	Unfinished = ".decant-unfinished"
	// swapName is there from just before the first of them is moved into place until the last has been.
	swapName = Unfinished + "/swap.json"
)

// A stage holds the files of an export out of sight. It is safe for concurrent use.
type stage struct {
	folder store.Folder
	// run tells its files from those of another export to the same folder.
	run   string
	count atomic.Int64
	// swap is set once files may have been moved, and published once all have.
	swap      *swap
	published bool
}

// A swap is the steps that put a staged package in place. They can be taken again from any point.
type swap struct {
	// Replaces means that there was a package before, of which Obsolete are the files that are not overwritten.
	Replaces bool     `json:"replaces"`
	Obsolete []string `json:"obsolete,omitempty"`
	// Moves end with the manifest.
	Moves []move `json:"moves"`
}

type move struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// newStage deals with what an earlier export has left, which also ends one that is still running.
func newStage(ctx context.Context, folder store.Folder) (*stage, error) {
	s := &stage{folder: folder, run: newRun()}
	earlier, err := readSwap(ctx, folder)
	switch {
	case err != nil:
		return nil, err
	case earlier != nil && earlier.Replaces:
		err = earlier.finish(ctx, folder, true)
	case earlier != nil:
		err = earlier.takeBack(ctx, folder)
	}
	if err != nil {
		return nil, fmt.Errorf("deal with the export that was cut off: %w", err)
	}
	return s, s.clear(ctx, "")
}

func newRun() string { return strings.ToLower(rand.Text()[:8]) }

// readSwap returns the swap that was cut off, or nil.
func readSwap(ctx context.Context, folder store.Folder) (*swap, error) {
	text, err := readSmall(ctx, folder, swapName)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var s swap
	if err := json.Unmarshal(text, &s); err != nil || len(s.Moves) == 0 {
		return nil, fmt.Errorf("%s is damaged: remove the folder %s", swapName, Unfinished)
	}
	return &s, nil
}

// clear removes the staged files whose names start so.
func (s *stage) clear(ctx context.Context, start string) error {
	names, err := s.folder.List(ctx, Unfinished)
	if err != nil {
		return err
	}
	return s.folder.Remove(ctx, slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, Unfinished+"/"+start) })...)
}

// A staged file counts and hashes what is written to it. Its Path is set before it is published.
type staged struct {
	File
	name   string
	upload store.Upload
	hash   hash.Hash
}

func (s *stage) create(ctx context.Context) (*staged, error) {
	f := &staged{name: stagedName(s.run, fmt.Sprint(s.count.Add(1))), hash: sha256.New()}
	var err error
	f.upload, err = s.folder.Create(ctx, f.name)
	return f, err
}

func (f *staged) Write(p []byte) (int, error) {
	n, err := f.upload.Write(p)
	f.hash.Write(p[:n])
	f.Size += int64(n)
	return n, err
}

// Close makes the file durable, and sets its checksum.
func (f *staged) Close() error {
	f.SHA256 = hex.EncodeToString(f.hash.Sum(nil))
	return f.upload.Close()
}

// put stages a small file.
func (s *stage) put(ctx context.Context, path string, content []byte) (*staged, error) {
	f, err := s.create(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := f.Write(content); err != nil {
		f.upload.Abort()
		return nil, err
	}
	f.Path = path
	return f, f.Close()
}

// drop removes staged files that are closed, and no longer wanted.
func (s *stage) drop(ctx context.Context, files ...*staged) {
	for _, f := range files {
		_ = s.folder.Remove(ctx, f.name) // the end of the export tries again
	}
}

// publish lists files in the manifest and moves them into place, the manifest last. With replace, a package that is there gives way.
func (s *stage) publish(ctx context.Context, m *Manifest, files []*staged, replace bool) error {
	m.Files = make([]File, len(files))
	for i, f := range files {
		m.Files[i] = f.File
	}
	text, err := m.encode()
	if err != nil {
		return err
	}
	if len(text) > maxManifest {
		return fmt.Errorf("its manifest for %d files would pass the %d MiB that an import reads: raise --max-file-size, or give --inline-lobs for SQL", len(files), maxManifest>>20)
	}
	manifest, err := s.put(ctx, ManifestName, text)
	if err != nil {
		return err
	}
	steps, err := s.prepare(ctx, append(files, manifest), replace)
	if err != nil {
		return err
	}
	text, _ = json.Marshal(steps) // it is plain data
	record, err := s.put(ctx, swapName, text)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	// From here on, stopping would leave neither package.
	ctx = context.WithoutCancel(ctx)
	if err := s.folder.Move(ctx, record.name, swapName, false); err != nil {
		return err
	}
	s.swap = steps
	if err := steps.finish(ctx, s.folder, false); err != nil {
		return err
	}
	s.published = true
	_ = s.clear(ctx, s.run) // the package is whole without that
	return nil
}

// prepare makes sure that no file will be overwritten but those of the package that is replaced.
func (s *stage) prepare(ctx context.Context, files []*staged, replace bool) (*swap, error) {
	steps, old := &swap{}, map[string]bool{}
	if replace {
		switch m, err := readManifest(ctx, s.folder); {
		case err == nil:
			steps.Replaces, old[ManifestName] = true, true
			for _, f := range m.Files {
				old[f.Path] = true
			}
		case !errors.Is(err, ErrNoPackage):
			return nil, err
		}
	}
	if err := inParallel(ctx, len(files), waitsAtOnce, func(ctx context.Context, i int) error { return s.checkMove(ctx, files[i], old) }); err != nil {
		return nil, err
	}
	for _, f := range files {
		steps.Moves = append(steps.Moves, move{f.name, f.Path})
		delete(old, f.Path)
	}
	for name := range old {
		steps.Obsolete = append(steps.Obsolete, name)
	}
	return steps, nil
}

// checkMove makes sure that a file is there, and that its place is free or among the old ones.
func (s *stage) checkMove(ctx context.Context, f *staged, old map[string]bool) error {
	if _, err := s.folder.Find(ctx, f.name); err != nil {
		return fmt.Errorf("the file for %s is gone, as when another export to this folder has started: %w", f.Path, err)
	}
	if _, err := s.folder.Find(ctx, f.Path); err == nil && !old[f.Path] && !sameButForCase(old, f.Path) {
		return fmt.Errorf("it has a file %s that is not of a package which is being replaced: move that away, or choose another folder", f.Path)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// sameButForCase is for the systems on which such names are one file.
func sameButForCase(names map[string]bool, name string) bool {
	for other := range names {
		if strings.EqualFold(other, name) {
			return true
		}
	}
	return false
}

// finish takes the steps. again means that some may have been taken. Until the last, the folder has no manifest, and so is no package.
func (s *swap) finish(ctx context.Context, folder store.Folder, again bool) error {
	var due []store.Renaming
	for _, m := range s.Moves {
		if again {
			if _, err := folder.Find(ctx, m.From); errors.Is(err, fs.ErrNotExist) {
				continue
			} else if err != nil {
				return err
			}
		}
		due = append(due, store.Renaming(m))
	}
	if len(due) == len(s.Moves) && s.Replaces {
		if err := cmp.Or(folder.Remove(ctx, ManifestName), folder.Remove(ctx, s.Obsolete...)); err != nil {
			return err
		}
	}
	last := max(len(due)-1, 0)
	for _, files := range [][]store.Renaming{due[:last], due[last:]} {
		if err := store.MoveAll(ctx, folder, files, s.Replaces); err != nil {
			return err
		}
	}
	return folder.Remove(ctx, swapName)
}

// takeBack removes the files that a swap which replaces nothing has moved, unless it has moved all.
func (s *swap) takeBack(ctx context.Context, folder store.Folder) error {
	var moved []string
	for _, m := range s.Moves {
		if _, err := folder.Find(ctx, m.From); errors.Is(err, fs.ErrNotExist) {
			moved = append(moved, m.To)
		} else if err != nil {
			return err
		}
	}
	if len(moved) == len(s.Moves) {
		moved = nil
	}
	return folder.Remove(ctx, append(moved, swapName)...)
}

// abort removes all that is staged.
func (s *stage) abort(ctx context.Context) error {
	switch {
	case s.published:
		return nil
	case s.swap != nil && s.swap.Replaces:
		return fmt.Errorf("the old package has given way, and the rest of the new one is in %s; the same command puts it in place", Unfinished)
	case s.swap != nil:
		if err := s.swap.takeBack(ctx, s.folder); err != nil {
			return err
		}
	}
	return s.clear(ctx, s.run)
}
