package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/decantdb/decant/job"
)

// A scriptSource is the text of an argument, or else a file.
type scriptSource struct {
	text string
	file *os.File
}

func openScript(statement []string, path string) (scriptSource, error) {
	switch {
	case len(statement) > 0 && path != "":
		return scriptSource{}, job.Usagef("give a statement or --file, not both")
	case len(statement) > 0 && strings.TrimSpace(statement[0]) == "":
		return scriptSource{}, job.Usagef("the statement is empty")
	case len(statement) > 0 && statement[0] != "-":
		if _, err := os.Stat(statement[0]); err == nil && strings.HasSuffix(statement[0], ".sql") {
			return scriptSource{}, job.Usagef("%s is a file: put --file before it", statement[0])
		}
		return scriptSource{text: statement[0]}, nil
	case path == "" || path == "-":
		return scriptSource{file: os.Stdin}, nil
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return scriptSource{}, fmt.Errorf("%s is a folder, not a script", path)
	}
	file, err := os.Open(path)
	return scriptSource{file: file}, err
}

func (s scriptSource) close() {
	if s.file != nil && s.file != os.Stdin {
		_ = s.file.Close() // it was only read
	}
}

// reader returns one that can seek if it can, so that marks are counted before anything runs.
// With values, it therefore waits for the start of a pipe, which is mostly all of it.
func (s scriptSource) reader(ctx context.Context, values bool, log io.Writer) (io.Reader, error) {
	const ahead = 1 << 20
	if s.file == nil {
		return strings.NewReader(s.text), nil
	}
	if info, err := s.file.Stat(); err == nil && info.Mode().IsRegular() {
		return s.file, nil
	}
	// A read of a pipe or a terminal cannot be cancelled, so it is left behind.
	in, feed := io.Pipe()
	context.AfterFunc(ctx, func() { feed.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(feed, s.file)
		feed.CloseWithError(err)
	}()
	if isTerminal(s.file) {
		fmt.Fprintln(log, "Type statements that end with a semicolon. Ctrl-D or the first error ends the session.")
		return in, nil
	} else if !values {
		return in, nil
	}
	var start bytes.Buffer
	if _, err := io.CopyN(&start, in, ahead); errors.Is(err, io.EOF) {
		return bytes.NewReader(start.Bytes()), nil
	} else if err != nil {
		return nil, err
	}
	return io.MultiReader(&start, in), nil
}
