// Package filename makes the names of tables safe as those of files.
package filename

import (
	"regexp"
	"strings"
)

var (
	unsafe = regexp.MustCompile(`^[.-]|[^\pL\pM\pN_.-]|\.$`)
	device = regexp.MustCompile(`(?i)^(con|prn|aux|nul|(com|lpt)\pN)(\.|$)`)
)

// Safe returns a name that every system takes, with room for an extension, and that leads to no other folder. Two texts may get the same.
func Safe(text string) string {
	const mostBytes = 120
	name := strings.ToValidUTF8(text, "_")
	name = unsafe.ReplaceAllString(strings.ToValidUTF8(name[:min(len(name), mostBytes)], ""), "_")
	if name == "" || device.MatchString(name) {
		return "_" + name
	}
	return name
}
