package endpoint

import (
	"strings"

	"github.com/decantdb/decant/job"
)

// MayBeData reports whether an address is that of data files, or a path that a format would make one.
func MayBeData(address string) bool {
	a, err := ParseAddress(address)
	return address != "" && (a.IsData() || err != nil && !strings.Contains(address, "://"))
}

// AboutSource reports whether a flag that either side could take, such as --delimiter, is about a job's source.
// The job has its formats by then; targetFormat means that the target's is given by a flag of its own.
func AboutSource(j *job.Copy, flag string, targetFormat bool) bool {
	if !MayBeData(j.Target) {
		return true
	}
	files := driverOf("file")
	return MayBeData(j.Source) && (files == nil || files.AboutSource == nil || files.AboutSource(j, flag, targetFormat))
}
