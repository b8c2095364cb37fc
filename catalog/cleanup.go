package catalog

import "bytes"

// A Cleanup is what is done to the text of a file's field before it is read as a value.
type Cleanup struct {
	NullIfBlanks bool     `json:"nullIfBlanks,omitzero"`
	NullIf       []string `json:"nullIf,omitzero"`
	TrimLeft     bool     `json:"trimLeft,omitzero"`
	TrimRight    bool     `json:"trimRight,omitzero"`
}

// IsZero reports whether it does nothing.
func (c *Cleanup) IsZero() bool {
	return !c.NullIfBlanks && len(c.NullIf) == 0 && !c.TrimLeft && !c.TrimRight
}

// Apply returns what is left of a text, unless that stands for NULL.
func (c *Cleanup) Apply(text []byte) (left []byte, null bool) {
	if c.NullIfBlanks && len(bytes.TrimLeft(text, " ")) == 0 || c.IsNull(text) {
		return nil, true
	}
	if c.TrimLeft {
		text = bytes.TrimLeft(text, " ")
	}
	if c.TrimRight {
		text = bytes.TrimRight(text, " ")
	}
	return text, false
}

// IsNull reports whether a text is one of NullIf.
func (c *Cleanup) IsNull(text []byte) bool {
	for _, null := range c.NullIf {
		if string(text) == null {
			return true
		}
	}
	return false
}
