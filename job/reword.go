package job

// Reword returns err with the text that reword makes of its own. errors.Is and errors.As still find all that it wraps.
func Reword(err error, reword func(text string) string) error {
	if err == nil {
		return nil
	}
	if text := reword(err.Error()); text != err.Error() {
		return &reworded{err, text}
	}
	return err
}

type reworded struct {
	error
	text string
}

func (e *reworded) Error() string { return e.text }
func (e *reworded) Unwrap() error { return e.error }
