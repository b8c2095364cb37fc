package rejects

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/decantdb/decant/catalog"
)

// fileName returns the name of a table's file, which is safe on any system. Numbers from 2 on give further ones.
func fileName(table catalog.Name, attempt int) string {
	const mostBytes = 120
	name := unsafeInName.ReplaceAllString(strings.ToValidUTF8(table.String(), "_"), "_")
	name = strings.ToValidUTF8(name[:min(len(name), mostBytes)], "")
	if name == "" || deviceName.MatchString(name) {
		name = "_" + name
	}
	if attempt > 1 {
		name += fmt.Sprint(".", attempt)
	}
	return name + suffix
}

var (
	unsafeInName = regexp.MustCompile(`^[.-]|[^\pL\pM\pN_.-]`)
	deviceName   = regexp.MustCompile(`(?i)^(con|prn|aux|nul|(com|lpt)\pN)(\.|$)`)
)
