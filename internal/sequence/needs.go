package sequence

import (
	"path/filepath"
	"strings"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/job"
)

// WritesTo reports whether a step writes to an address, as far as their spellings tell.
func WritesTo(step job.Step, address string) bool {
	_, target := Addresses(step)
	if target == "" || target == "-" || address == "" {
		return false
	}
	written, used := location(target), location(address)
	matches, _ := filepath.Match(used, written)
	return matches || within(used, written) || within(written, used)
}

// within takes a file to be in its folder, and a database in its server.
func within(inner, outer string) bool {
	return strings.HasPrefix(inner+"/", strings.TrimSuffix(outer, "/")+"/")
}

func location(address string) string {
	a, err := endpoint.ParseAddress(address)
	if err != nil {
		// A file whose name does not tell its format.
		a, _ = endpoint.ParseFileAddress(address, job.FileOptions{Format: "any"})
	}
	return filepath.ToSlash(a.Location())
}
