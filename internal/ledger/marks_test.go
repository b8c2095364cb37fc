package ledger

import (
	"testing"

	"github.com/decantdb/decant/catalog"
)

// Stored marks are found by this, so it must stay as it is in version 1.
func TestTheIDOfAMark(t *testing.T) {
	mark := &Mark{Table: catalog.Name{Schema: "public", Name: "Event"}, Job: []any{"postgres://db1:5432/shop", "changed"}}
	if got := mark.ID(); got != "8f6e29cfb2f0df76-b206ed10d487b19aedc19f7ab864c40b" {
		t.Errorf("it is %s", got)
	}
}
