//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
)

// goalPeakMB is the most memory that decant may take on any route.
const goalPeakMB = 256

// summary holds the median times and the highest peak.
func (e *entry) summary() sample {
	var wall, cpu []float64
	var peak float64
	for _, s := range e.samples {
		wall, cpu, peak = append(wall, s.wall), append(cpu, s.cpu), max(peak, s.peakMB)
	}
	return sample{wall: median(wall), cpu: median(cpu), peakMB: peak}
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// share divides decant's time on a peer's route by the peer's, if both have one.
func share(entries []*entry, peer *entry) (float64, bool) {
	if e := find(entries, peer.route(), decant); e != nil && e != peer {
		return e.summary().wall / peer.summary().wall, true
	}
	return 0, false
}

func printResults(w io.Writer, title string, entries []*entry) {
	var lines []string
	for _, e := range entries {
		line := fmt.Sprintf("| %s | %s | ", e.title(), strings.ReplaceAll(e.label, "|", `\|`))
		if e.err != nil {
			lines = append(lines, line+"failed | | | | |")
		} else if s := e.summary(); !e.hasRelay() {
			r, _ := share(entries, e)
			lines = append(lines, line+fmt.Sprintf("%.1f | %.1f | %.0f | %s | %s |", s.wall, s.cpu, s.peakMB, ratio(r), ratio(e.goal)))
		}
	}
	fmt.Fprintf(w, "\n## %s\n", title)
	printTable(w, "| Route | Tool | Time (s) | CPU (s) | Peak memory (MB) | decant's time ÷ this | Goal |\n|---|---|--:|--:|--:|--:|--:|", lines)
}

func ratio(r float64) string {
	if r == 0 {
		return ""
	}
	return fmt.Sprintf("%.2f", r)
}

func printTable(w io.Writer, head string, lines []string) {
	if lines != nil {
		fmt.Fprintf(w, "\n%s\n%s\n", head, strings.Join(lines, "\n"))
	}
}

// printSetting asks the machine and the servers themselves, since they may be the user's own.
func (b *bench) printSetting(ctx context.Context, w io.Writer, rounds int) {
	fmt.Fprintf(w, "\nRounds: %d. Times are medians, and memory is the highest peak. CPU and memory are the tool's alone.\n\n", rounds)
	line := func(title, script string) {
		if out, err := output(ctx, script); err == nil {
			fmt.Fprintf(w, "- %s: %s\n", title, strings.ReplaceAll(out, "\n", ", "))
		}
	}
	line("Machine", fmt.Sprintf(`echo %d cores; sed -n '/^model name/{s/.*: //p;q}' /proc/cpuinfo
		awk '/^MemTotal/ { printf "%%.0f GB\n", $2 / 2^20 }' /proc/meminfo`, runtime.NumCPU()))
	line("PostgreSQL", b.servers[postgres].client("", "SHOW server_version",
		"SELECT name || '=' || current_setting(name) FROM unnest('{shared_buffers,fsync,synchronous_commit}'::text[]) name"))
	line("MariaDB", b.servers[mariadb].client("", "SELECT VERSION()",
		"SELECT CONCAT('innodb_buffer_pool_size=', @@innodb_buffer_pool_size >> 20, 'MB')",
		"SELECT CONCAT('innodb_flush_log_at_trx_commit=', @@innodb_flush_log_at_trx_commit)"))
	if _, used := b.servers[mongodb]; used {
		line("MongoDB", "mongod --version | sed -n 1p; mongoimport --version | sed -n 1p")
	}
	line("decant", quote(b.decant)+" version")
	line("pgloader", quote(b.pgloader)+" --version")
	line("DuckDB", "duckdb --version")
}

// judge returns every failure, and every part of the goal that was measured and missed.
func judge(entries []*entry) error {
	var faults []error
	for _, e := range entries {
		switch {
		case e.err != nil:
			faults = append(faults, e.err)
		case e.name == decant || e.name == verify:
			if r, ok := share(entries, e); ok && r < 1 {
				faults = append(faults, fmt.Errorf("goal missed: verify took %.2f times as long as the copy on %s", 1/r, e.route()))
			}
			most := float64(goalPeakMB)
			if e.from == h2 {
				most += goalJavaMB
			}
			if peak := e.summary().peakMB; peak > most {
				faults = append(faults, fmt.Errorf("goal missed: %s used %.0f MB on %s, above %.0f", e.label, peak, e.route(), most))
			}
		case e.name == workers:
			if r, ok := share(entries, e); ok && 1/r > goalWorkersShare {
				faults = append(faults, fmt.Errorf("goal missed: two workers took %.2f times as long as a local run, above %.1f", 1/r, goalWorkersShare))
			}
		case e.from == h2:
			faults = append(faults, judgeLoop(entries, e))
		case e.goal > 0:
			if r, ok := share(entries, e); ok && r > e.goal {
				faults = append(faults, fmt.Errorf("goal missed: decant took %.3f of the time of %s on %s, above %.2f", r, e.label, e.route(), e.goal))
			}
		}
	}
	return errors.Join(faults...)
}
