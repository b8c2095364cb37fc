// Package store reaches the bytes of files, wherever they lie and however they are compressed. It knows no format.
package store

import (
	"context"
	"io"
)

// An Object is a file to read, as it was when it was found: reading fails if it has changed since. It is safe for concurrent use.
type Object interface {
	// Name is for people, and holds no password. It ends with the file's own name, then that of its member if it is an archive.
	Name() string
	// Base is its last name without the extensions of compression: "a.csv" for x/a.csv.gz.
	Base() string
	// Size is the number of its bytes, unpacked. Unless it is Seekable, that is an estimate.
	Size() int64
	// Version changes when the file does.
	Version() string
	// Seekable reports whether Open takes an offset other than 0.
	Seekable() bool
	// Open reads its unpacked bytes from an offset on.
	Open(ctx context.Context, offset int64) (io.ReadCloser, error)
	// Random gives its unpacked bytes in any order, through a temporary file if need be.
	Random(ctx context.Context) (Random, error)
}

// Random is the bytes of an Object. ReadAt is safe for concurrent use.
type Random interface {
	io.ReaderAt
	io.Closer
	Size() int64
}

// A Folder is a directory, or a prefix in a bucket. Names within it have slashes, and none can lead out of it.
// It need not exist: it is made when something is first written. It is safe for concurrent use.
type Folder interface {
	// String is for people.
	String() string
	// List returns the names of all files below a subfolder, or below the Folder itself for "", in order.
	List(ctx context.Context, under string) ([]string, error)
	// Find returns a file as it is stored, or fs.ErrNotExist.
	Find(ctx context.Context, name string) (Object, error)
	// Create starts a file that is not there yet.
	Create(ctx context.Context, name string) (Upload, error)
	// Move renames a file, durably. Without overwrite it returns fs.ErrExist if the new name is taken.
	Move(ctx context.Context, from, to string, overwrite bool) error
	// Remove deletes files, if they are there, and the subfolders that this leaves empty.
	Remove(ctx context.Context, names ...string) error
	// Close removes the Folder again if this has made it and it is empty.
	Close() error
}

// An Upload is a file that is being written. One of Close and Abort must end it.
type Upload interface {
	io.Writer
	// Close makes it durable, or fails and removes it.
	Close() error
	// Abort removes it. After Close it does nothing.
	Abort()
}
