package transfer

import "github.com/decantdb/decant/internal/option"

// onTarget is onSide for a target of files.
func (r *run) onTarget(err error) error { return onSide("target", r.targetAddress, r.forTarget(err)) }

// forTarget makes an error of the target's name the flags that reach the target.
func (r *run) forTarget(err error) error {
	if text := option.ForTarget(r.job, err.Error()); text != err.Error() {
		return &respelled{err, text}
	}
	return err
}

type respelled struct {
	error
	text string
}

func (e *respelled) Error() string { return e.text }
func (e *respelled) Unwrap() error { return e.error }
