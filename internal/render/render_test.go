package render

import (
	"bufio"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/decantdb/decant/catalog"
)

func TestTerminalsGetNoControlCharacters(t *testing.T) {
	const text = "\x1b[2J\x7f\u009b\u202e\r"
	for _, format := range Formats {
		var out strings.Builder
		w, _ := New(&out, format, true)
		w.Begin([]Column{{Name: text}, {Name: "doc", Kind: catalog.JSON}})
		if err := w.Row([]any{text, "[\"\u009b\"]"}); err != nil || w.End(true) != nil {
			t.Fatal(err)
		}
		if strings.ContainsAny(out.String(), "\x1b\x7f\u009b\u202e\r") || format == "json" && !json.Valid([]byte(out.String())) {
			t.Errorf("%s: got %q", format, out.String())
		}
	}
}

func TestSlowRowsAreShown(t *testing.T) {
	in, out := io.Pipe()
	w, _ := New(out, "table", false)
	w.Begin([]Column{{Name: "n"}})
	if err := w.Row([]any{int64(12)}); err != nil {
		t.Fatal(err)
	}
	if line, _ := bufio.NewReader(in).ReadString('\n'); line != " n\n" {
		t.Errorf("got %q", line)
	}
}
