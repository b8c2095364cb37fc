package cli

import (
	"io"
	"strings"
)

const (
	eraseLine = "\r\x1b[K"
	cursorUp  = "\x1b[A"
)

// A screen keeps some changing lines at the end of a terminal's text.
type screen struct {
	out io.Writer
	// waiting are lines that are to stay; shown counts the changing ones.
	waiting []string
	shown   int
}

// print adds a line above the changing ones, with the next draw.
func (s *screen) print(line string) { s.waiting = append(s.waiting, line) }

// draw replaces the changing lines. They must fit the terminal, or the cursor cannot find their start again.
func (s *screen) draw(lines []string) {
	var out strings.Builder
	// Erasing line by line keeps tmux from taking it for a cleared screen, which it saves to its history.
	for range s.shown {
		out.WriteString(eraseLine + cursorUp)
	}
	if s.shown+len(s.waiting)+len(lines) == 0 {
		return // there may be a prompt for a password
	}
	out.WriteString(eraseLine)
	for _, line := range append(s.waiting, lines...) {
		out.WriteString(line + "\n")
	}
	s.waiting, s.shown = nil, len(lines)
	_, _ = io.WriteString(s.out, out.String()) // a lost terminal is no reason to stop a copy
}
