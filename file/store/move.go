package store

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// A Renaming is the old and the new name of a file.
type Renaming struct{ From, To string }

// MoveAll is Move for many files, in any order, and much faster. After a failure some of them have been moved.
func MoveAll(ctx context.Context, folder Folder, files []Renaming, overwrite bool) error {
	if d, isLocal := folder.(*dir); isLocal {
		return d.moveAll(ctx, files, overwrite)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8)
	for _, f := range files {
		group.Go(func() error { return folder.Move(ctx, f.From, f.To, overwrite) })
	}
	return group.Wait()
}
