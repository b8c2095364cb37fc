package pack

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/decantdb/decant/file/store"
)

// checkFiles finds the files of a package by their paths, and makes sure that each is as it was written. Reading one fails if it changes later.
func checkFiles(ctx context.Context, folder store.Folder, files []File, readers int) (map[string]store.Object, error) {
	return findFiles(ctx, folder, files, readers, true)
}

// findFiles checks the size of each, and reads them all if it is to check their sums.
func findFiles(ctx context.Context, folder store.Folder, files []File, readers int, sums bool) (map[string]store.Object, error) {
	const again = "copy the package again from where it came, or export it again"
	found := make([]store.Object, len(files))
	// What is missing or cut short shows before anything is read.
	steps := []func(context.Context, int, File) error{
		func(ctx context.Context, i int, f File) (err error) {
			switch found[i], err = folder.Find(ctx, f.Path); {
			case errors.Is(err, fs.ErrNotExist):
				return fmt.Errorf("the package lacks its file %s: %s", f.Path, again)
			case err == nil && found[i].Size() != f.Size:
				return fmt.Errorf("%s has %d bytes, but had %d when it was written: %s", f.Path, found[i].Size(), f.Size, again)
			}
			return err
		},
		func(ctx context.Context, i int, f File) error {
			sum, err := checksum(ctx, found[i])
			if err == nil && !strings.EqualFold(sum, f.SHA256) {
				return fmt.Errorf("%s has changed since it was written, as its SHA-256 shows: %s", f.Path, again)
			}
			return err
		},
	}
	if !sums {
		steps = steps[:1]
	}
	for _, step := range steps {
		if err := inParallel(ctx, len(files), readers, func(ctx context.Context, i int) error { return step(ctx, i, files[i]) }); err != nil {
			return nil, err
		}
	}
	objects := make(map[string]store.Object, len(files))
	for i, f := range files {
		objects[f.Path] = found[i]
	}
	return objects, ctx.Err()
}

func checksum(ctx context.Context, object store.Object) (string, error) {
	reader, err := object.Open(ctx, 0)
	if err != nil {
		return "", err
	}
	defer reader.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, reader)
	return hex.EncodeToString(hash.Sum(nil)), err
}
