package value_test

import (
	"testing"

	"github.com/decantdb/decant/value"
)

func TestPlainJSON(t *testing.T) {
	for doc, want := range map[string]bool{
		`[{"a":1},[2],[3]]`: true, `[[[]]]`: false, `["[[[\"[[["]`: true, `["\\",[[]]]`: false,
		`"\ud83d\ude00"`: true, `"\ud83d"`: false, `"\ude00\ud83d"`: false, `"\\ud83d"`: true, `"\u00e9"`: true,
	} {
		if got := value.PlainJSON([]byte(doc), 2); got != want {
			t.Errorf("PlainJSON(%s) = %t", doc, got)
		}
	}
}
