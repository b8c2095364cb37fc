package transfer

import (
	"github.com/decantdb/decant/internal/option"
	"github.com/decantdb/decant/job"
)

// onTarget is onSide for a target of files.
func (r *run) onTarget(err error) error { return onSide("target", r.targetAddress, r.forTarget(err)) }

// forTarget makes an error of the target's name the flags that reach the target.
func (r *run) forTarget(err error) error {
	return job.Reword(err, func(text string) string { return option.ForTarget(r.job, text) })
}
