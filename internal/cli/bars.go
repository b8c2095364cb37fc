package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"

	"github.com/decantdb/decant/internal/report"
)

// bars draws the whole copy, each table that is loading and each running step, within a terminal's size.
func (p *progress) bars(now time.Time, width, height int) (lines []string) {
	// A line that reaches the last column wraps on some terminals, and the cursor needs the last line.
	width, height = width-1, max(height-1, 1)
	if !p.total.started.IsZero() && len(p.meters) > max(p.done, 1) {
		total := p.total
		total.name = fmt.Sprintf("%d of %d tables", p.done, len(p.meters))
		lines = append(lines, total.bar(now, width))
	}
	for _, m := range p.loading {
		lines = append(lines, m.bar(now, width))
	}
	for _, step := range p.steps {
		took := fmt.Sprintf(" (%s)", max(now.Sub(step.Time), 0).Truncate(time.Second))
		lines = append(lines, runewidth.Truncate(report.OneLine(step.Step+": "+step.Object), width-len(took), "…")+took)
	}
	if len(lines) > height {
		lines = append(lines[:height-1], fmt.Sprintf("and %d more", len(lines)-height+1))
	}
	for i, line := range lines {
		lines[i] = runewidth.Truncate(line, width, "")
	}
	return lines
}

// bar gives each figure a fixed width, so that bars line up. A narrow terminal loses the rates first.
func (m *meter) bar(now time.Time, width int) string {
	const roomForBytes, roomForRows, maxName, maxBar = 50, 78, 28, 30
	var share float64
	if m.rows > 0 {
		share = min(float64(m.rows)/float64(max(m.expected, 1)), 0.99)
	}
	figures := fmt.Sprintf(" %2d%%", int(share*100))
	if width >= roomForRows {
		figures += fmt.Sprintf(" %17s", m.rowRate(now))
	}
	if width >= roomForBytes {
		figures += fmt.Sprintf(" %9s", m.byteRate(now))
	}
	figures += fmt.Sprintf(" %12s", m.left(now))

	room := max(width-len(figures), 1)
	nameWidth := min(max(room/2, min(room, 18)), maxName)
	line := runewidth.FillRight(runewidth.Truncate(report.OneLine(m.name), nameWidth, "…"), nameWidth)
	if length := min(room-nameWidth-len(" []"), maxBar); length >= 4 {
		filled := int(share * float64(length))
		line += " [" + strings.Repeat("=", filled) + strings.Repeat(" ", length-filled) + "]"
	}
	return strings.TrimRight(line+figures, " ")
}
