package store

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
)

// A dir is a local Folder. All goes through an os.Root, which no name and no symbolic link can leave.
type dir struct {
	path string

	// mu is held for all but reads and writes, so that no subfolder is removed as empty while a file is being put into it.
	mu   sync.Mutex
	root *os.Root
	// made holds the directories that were made to have it, itself first.
	made []string
}

var errNotRegular = errors.New("it is not a regular file")

func openDirectory(where string) (Folder, error) {
	if info, err := os.Stat(where); err == nil && !info.IsDir() {
		return nil, failure(where, syscall.ENOTDIR)
	}
	return &dir{path: cmp.Or(where, ".")}, nil
}

func (d *dir) String() string { return d.path }

func (d *dir) full(name string) string {
	if os.IsPathSeparator(d.path[len(d.path)-1]) {
		if d.path == "."+string(filepath.Separator) {
			return filepath.FromSlash(name)
		}
		return d.path + filepath.FromSlash(name)
	}
	return d.path + string(filepath.Separator) + filepath.FromSlash(name)
}

// within runs do with the root, and names the file of its error. Unless create is set, a Folder that is not there is fs.ErrNotExist.
func (d *dir) within(name string, create bool, do func(*os.Root) error) (err error) {
	if err := CheckName(name); err != nil {
		return failure(d.path, err)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if err = d.open(create); err == nil {
		err = do(d.root)
	}
	return failure(d.full(name), err)
}

func (d *dir) open(create bool) (err error) {
	if d.root != nil {
		return nil
	}
	for p := filepath.Clean(d.path); create && p != filepath.Dir(p); p = filepath.Dir(p) {
		if _, err := os.Lstat(p); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		d.made = append(d.made, p)
	}
	if create && len(d.made) > 0 {
		err = os.MkdirAll(d.path, 0o777)
	}
	for _, p := range d.made {
		err = cmp.Or(err, syncDirectory(os.Open(filepath.Dir(p))))
	}
	if err == nil {
		d.root, err = os.OpenRoot(d.path)
	}
	return err
}

func (d *dir) List(ctx context.Context, under string) (names []string, err error) {
	if under != "" {
		under = strings.TrimSuffix(under, "/")
		if err := CheckName(under); err != nil {
			return nil, failure(d.path, err)
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if err = d.open(false); err == nil {
		err = fs.WalkDir(d.root.FS(), cmp.Or(under, "."), func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && name != under {
				names = append(names, name)
			}
			if errors.Is(err, fs.ErrNotExist) {
				return nil
			}
			return cmp.Or(err, ctx.Err())
		})
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, failure(d.full(under), err)
	}
	slices.Sort(names)
	return names, nil
}

func (d *dir) Find(_ context.Context, name string) (Object, error) {
	l := &local{name: d.full(name), open: func() (*os.File, error) { return os.OpenInRoot(d.path, name) }}
	err := d.within(name, false, func(root *os.Root) (err error) {
		if l.info, err = root.Stat(name); err == nil && !l.info.Mode().IsRegular() {
			return errNotRegular
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return l, nil
}

func (d *dir) Create(ctx context.Context, name string) (Upload, error) {
	u := &localUpload{ctx: ctx, dir: d, name: name}
	err := d.within(name, true, func(root *os.Root) (err error) {
		if err = root.MkdirAll(path.Dir(name), 0o777); err == nil {
			u.file, err = root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return u, nil
}

func (d *dir) Move(ctx context.Context, from, to string, overwrite bool) error {
	return d.moveAll(ctx, []Renaming{{from, to}}, overwrite)
}

// moveAll syncs each directory once.
func (d *dir) moveAll(ctx context.Context, files []Renaming, overwrite bool) error {
	changed := map[string]string{}
	for _, f := range files {
		if _, err := d.Find(ctx, f.From); err != nil || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), err)
		}
		if err := d.within(f.To, false, func(root *os.Root) error { return rename(root, f, overwrite) }); err != nil {
			return err
		}
		for p := f.To; p != "."; p = path.Dir(p) {
			changed[path.Dir(p)] = f.To
		}
	}
	for folder, name := range changed {
		if err := d.within(name, false, func(root *os.Root) error { return syncDirectory(root.Open(folder)) }); err != nil {
			return err
		}
	}
	return nil
}

func rename(root *os.Root, f Renaming, overwrite bool) error {
	if err := root.MkdirAll(path.Dir(f.To), 0o777); err != nil {
		return err
	}
	defer prune(root, f.From)
	// Unlike a rename, a link fails if the name is taken. Some file systems have none.
	if !overwrite && root.Link(f.From, f.To) == nil {
		return root.Remove(f.From)
	}
	switch old, err := root.Lstat(f.To); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !overwrite:
		return fs.ErrExist
	case old.Mode().IsRegular():
		_ = root.Chmod(f.From, old.Mode().Perm()) // not every file system has permissions
	case old.Mode().Type() != fs.ModeSymlink:
		return errNotRegular
	}
	return root.Rename(f.From, f.To)
}

// syncDirectory makes a directory's names durable, where the system can.
func syncDirectory(file *os.File, err error) error {
	if err == nil {
		defer file.Close()
		err = file.Sync()
	}
	if runtime.GOOS == "windows" || errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) || errors.Is(err, fs.ErrPermission) {
		return nil
	}
	return err
}

func (d *dir) Remove(_ context.Context, names ...string) error {
	var errs []error
	for _, name := range names {
		err := d.within(name, false, func(root *os.Root) error {
			defer prune(root, name)
			return root.Remove(name)
		})
		if !errors.Is(err, fs.ErrNotExist) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// prune removes the empty subfolders above a name.
func prune(root *os.Root, name string) {
	for p := path.Dir(name); p != "."; p = path.Dir(p) {
		if info, err := root.Lstat(p); err == nil && (!info.IsDir() || root.Remove(p) != nil) {
			return
		}
	}
}

func (d *dir) Close() (err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.root != nil {
		err = d.root.Close()
	}
	for _, p := range d.made {
		os.Remove(p) // fails unless it is empty
	}
	d.root, d.made = nil, nil
	return err
}

type localUpload struct {
	ctx  context.Context
	dir  *dir
	name string
	file *os.File
	// err is the first failure, after which the file is not whole.
	err   error
	ended bool
}

func (u *localUpload) Write(p []byte) (n int, err error) {
	if u.err = cmp.Or(u.err, u.ctx.Err()); u.err == nil {
		n, err = u.file.Write(p)
		u.err = failure(u.dir.full(u.name), err)
	}
	return n, u.err
}

func (u *localUpload) Close() error {
	if u.ended {
		return u.err
	}
	if u.err = cmp.Or(u.err, u.ctx.Err()); u.err == nil {
		u.err = failure(u.dir.full(u.name), cmp.Or(u.file.Sync(), u.file.Close()))
	}
	if u.err != nil {
		u.Abort()
	}
	u.ended = true
	return u.err
}

func (u *localUpload) Abort() {
	if u.ended {
		return
	}
	u.ended, u.err = true, cmp.Or(u.err, fs.ErrClosed)
	u.file.Close()
	_ = u.dir.Remove(u.ctx, u.name) // the caller has a failure to report already
}
