package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"github.com/decantdb/decant/endpoint"
)

// ErrChanged is a file that is no longer as it was found.
var ErrChanged = errors.New("the file has changed since decant began to read it")

// Named puts a file's name before an error, unless that has it already, as those of an Object do.
func Named(name string, err error) error {
	if text := err.Error(); strings.HasPrefix(text, name+" ") || strings.HasPrefix(text, name+",") || strings.Contains(text, name+":") {
		return err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// failure names the file of a system's error, once, and says what kind it is.
func failure(name string, err error) error {
	if err == nil {
		return nil
	}
	for {
		if e, ok := errors.AsType[*fs.PathError](err); ok {
			err = e.Err
		} else if e, ok := errors.AsType[*os.LinkError](err); ok {
			err = e.Err
		} else {
			break
		}
	}
	// os.Root has no error to compare with.
	if err.Error() == "path escapes from parent" {
		err = errors.New("a symbolic link leads it out of the folder: put the file itself there")
	}
	err = fmt.Errorf("%s: %w", name, err)
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return endpoint.Mark(err, endpoint.ErrFull)
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return endpoint.Mark(err, endpoint.ErrDenied)
	case errors.Is(err, fs.ErrNotExist):
		return endpoint.Mark(err, endpoint.ErrMissing)
	case errors.Is(err, fs.ErrExist):
		return endpoint.Mark(err, endpoint.ErrExists)
	}
	return err
}

// missing is the error of an address at which there is nothing to read.
func missing(format string, args ...any) error {
	return endpoint.Mark(endpoint.Mark(fmt.Errorf(format, args...), fs.ErrNotExist), endpoint.ErrMissing)
}
