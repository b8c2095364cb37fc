//go:build linux

package main

import (
	"errors"
	"io"
	"testing"
)

func TestJudge(t *testing.T) {
	entries := suites[0].choose([]string{"mariadb-postgres"}, []string{decant, pgloader})
	entries[1].samples = []sample{{wall: 30, peakMB: 900}}
	for name, test := range map[string]struct {
		decant entry
		pass   bool
	}{
		"the median meets the goal": {entry{samples: []sample{{wall: 9}, {wall: 5}, {wall: 6, peakMB: 256}}}, true},
		"too slow":                  {entry{samples: []sample{{wall: 6.1}}}, false},
		"too big in one round":      {entry{samples: []sample{{wall: 5}, {wall: 5}, {wall: 5, peakMB: 257}}}, false},
		"failed in a later round":   {entry{samples: []sample{{wall: 5}}, err: errors.New("the copy differs")}, false},
	} {
		test.decant.contender = entries[0].contender
		if err := judge([]*entry{&test.decant, entries[1]}); (err == nil) != test.pass {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestJudgeVerify(t *testing.T) {
	for wall, pass := range map[float64]bool{4: true, 4.1: false} {
		entries := suites[0].choose([]string{"mariadb-postgres"}, []string{"decant", "verify"})
		entries[0].samples, entries[1].samples = []sample{{wall: 4}}, []sample{{wall: wall}}
		if err := judge(entries); (err == nil) != pass {
			t.Errorf("%v s: got %v", wall, err)
		}
	}
}

func TestJudgeGrowth(t *testing.T) {
	timed := func(ours, theirs sample) []*entry {
		entries := suites[0].choose([]string{"csv-postgres"}, []string{decant, clients})
		entries[0].samples, entries[1].samples = []sample{ours}, []sample{theirs}
		return entries
	}
	before := timed(sample{wall: 2, peakMB: 100}, sample{wall: 3, peakMB: 10})
	for after, pass := range map[sample]bool{{wall: 20, peakMB: 120}: true, {wall: 21, peakMB: 100}: false, {wall: 15, peakMB: 121}: false} {
		if err := judgeGrowth(io.Discard, before, timed(after, sample{wall: 30, peakMB: 90})); (err == nil) != pass {
			t.Errorf("%+v: got %v", after, err)
		}
	}
}

func TestJudgeLatency(t *testing.T) {
	for wall, pass := range map[float64]bool{24: true, 26: false} {
		for _, names := range [][]string{{relayed, distant}, {verifyRelayed, verifyDistant}} {
			entries := suites[1].choose([]string{"postgres-postgres"}, names)
			entries[0].samples, entries[1].samples = []sample{{wall: 5}}, []sample{{wall: wall}}
			if err := judgeLatency(io.Discard, entries, 2000); (err == nil) != pass {
				t.Errorf("%s, %v s: got %v", names[1], wall, err)
			}
		}
	}
}
