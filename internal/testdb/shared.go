package testdb

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// sharedDir is found before any test can change the working directory.
var sharedDir = findSharedDir()

func findSharedDir() string {
	if dir := os.Getenv("DECANT_SHARED"); dir != "" {
		dir, _ = filepath.Abs(dir)
		return dir
	}
	dir, _ := os.Getwd()
	for dir != filepath.Dir(dir) {
		_, err := os.Stat(filepath.Join(dir, "go.mod"))
		dir = filepath.Dir(dir)
		if err == nil {
			break
		}
	}
	return filepath.Join(dir, "shared")
}

// Shared returns the absolute path of a file or folder under the folder "shared" beside
// the checkout, or under DECANT_SHARED. It skips the test if there is none.
func Shared(t testing.TB, path string) string {
	t.Helper()
	path = filepath.Join(sharedDir, filepath.FromSlash(path))
	if _, err := os.Stat(path); err != nil {
		t.Skipf("no sample data (DECANT_SHARED names its folder): %v", err)
	}
	return path
}

// ReadShared returns the text of a [Shared] file, decompressed if its name ends in .gz.
func ReadShared(t testing.TB, path string) string {
	t.Helper()
	file, err := os.Open(Shared(t, path))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var r io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		if r, err = gzip.NewReader(file); err != nil {
			t.Fatalf("read %s: %v", path, err)
		}
	}
	text, err := io.ReadAll(r)
	if err != nil {
		t.Fatalf("read %s: %v", path, err)
	}
	return string(text)
}
