package report_test

import (
	"testing"

	"github.com/decantdb/decant/internal/report"
)

func TestEscapes(t *testing.T) {
	const text = "é\ufffd 👩\u200d💻 \"\\ \x00\x1b\r\x7f\u009b\x9b\u2028\u202e"
	const want = "é\ufffd 👩\u200d💻 \"\\ " + `\x00\x1b\r\x7f\u009b\x9b\u2028\u202e`
	same(t, report.Printable(text+"\n\t"), want+"\n\t")
	same(t, report.OneLine(text+"\n\t"), want+`\n\t`)
}
