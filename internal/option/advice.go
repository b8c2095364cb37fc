package option

import (
	"regexp"
	"strings"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/job"
)

var namedFlag = regexp.MustCompile(`(^| )--[a-z-]+`)

// ForTarget respells a message about a job's target. Formats name their flags plainly,
// but where the source would take one of those, only its twin reaches the target.
func ForTarget(j *job.Copy, message string) string {
	if !endpoint.MayBeData(j.Target) {
		return message
	}
	return namedFlag.ReplaceAllStringFunc(message, func(word string) string {
		space, name, _ := strings.Cut(word, "--")
		if Named(outPrefix+name) == nil || !endpoint.AboutSource(j, "--"+name, false) {
			return word
		}
		return space + "--" + outPrefix + name
	})
}
