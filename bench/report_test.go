//go:build linux

package main

import (
	"errors"
	"testing"
)

func TestJudge(t *testing.T) {
	pgloader := &entry{contender: contenders[1], samples: []sample{{wall: 30, peakMB: 900}}}
	for name, test := range map[string]struct {
		decant entry
		pass   bool
	}{
		"the median meets the goal": {entry{samples: []sample{{wall: 9}, {wall: 5}, {wall: 6, peakMB: 256}}}, true},
		"too slow":                  {entry{samples: []sample{{wall: 6.1}}}, false},
		"too big in one round":      {entry{samples: []sample{{wall: 5}, {wall: 5}, {wall: 5, peakMB: 257}}}, false},
		"failed in a later round":   {entry{samples: []sample{{wall: 5}}, err: errors.New("the copy differs")}, false},
	} {
		test.decant.contender = contenders[0]
		if err := judge([]*entry{&test.decant, pgloader}); (err == nil) != test.pass {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestJudgeVerify(t *testing.T) {
	for wall, pass := range map[float64]bool{4: true, 4.1: false} {
		entries, _ := choose([]string{"mariadb-postgres"}, []string{"decant", "verify"})
		entries[0].samples, entries[1].samples = []sample{{wall: 4}}, []sample{{wall: wall}}
		if err := judge(entries); (err == nil) != pass {
			t.Errorf("%v s: got %v", wall, err)
		}
	}
}
