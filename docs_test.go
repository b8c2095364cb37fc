package decant_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestDocsQuoteTestedCode wants each block of Go in a page to be part of a file that is compiled and run.
func TestDocsQuoteTestedCode(t *testing.T) {
	squeezed := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return strings.Join(strings.Fields(string(text)), " ")
	}
	for page, glob := range map[string]string{"docs/library.md": "example*_test.go", "docs/adding-a-database.md": "examples/plainsql/*.go"} {
		files, _ := filepath.Glob(glob) // the pattern is sound
		var code strings.Builder
		for _, file := range files {
			code.WriteString(squeezed(file))
		}
		blocks := regexp.MustCompile("```go (.*?) ```").FindAllStringSubmatch(squeezed(page), -1)
		if len(blocks) == 0 {
			t.Errorf("%s has no Go", page)
		}
		for _, block := range blocks {
			if !strings.Contains(code.String(), block[1]) {
				t.Errorf("%s has code that is not in %s: %s", page, glob, block[1])
			}
		}
	}
}
