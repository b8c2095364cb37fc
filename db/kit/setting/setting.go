// Package setting checks the session variables that a user asks for.
package setting

import (
	"errors"
	"regexp"
	"strings"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/job"
)

// A Side is the option that names the settings of one side of a copy.
type Side string

// The sides.
const (
	Source Side = "--source-set"
	Target Side = "--target-set"
	// Console is the one connection that runs the user's own statements.
	Console Side = "--set"
)

// Reasons that several engines have.
const (
	Exactness = "decant fixes it, so that every value arrives exactly"
	Snapshot  = "decant reads the source at one point in time, and never writes to it"
)

// A Rule refuses the settings whose NAME=VALUE, in lower case, starts with a match of Pattern.
type Rule struct {
	// Only is the side that the rule is for, or "" for both.
	Only         Side
	Pattern, Why string
}

var quoted = regexp.MustCompile(`^'(([^']|'')*)'$`)

// Check returns the settings with names in lower case and values without their quotes, unless a rule refuses one.
func (side Side) Check(settings []endpoint.Setting, rules []Rule) (checked []endpoint.Setting, _ error) {
	for _, s := range settings {
		if m := quoted.FindStringSubmatch(s.Value); m != nil {
			s.Value = strings.ReplaceAll(m[1], "''", "'")
		}
		s.Name = strings.ToLower(s.Name)
		for _, rule := range rules {
			if (rule.Only == "" || rule.Only == side) && regexp.MustCompile("^(?:"+rule.Pattern+")").MatchString(s.Name+"="+strings.ToLower(s.Value)) {
				return nil, side.Refuse(s, rule.Why)
			}
		}
		checked = append(checked, s)
	}
	return checked, nil
}

// Refuse returns the error for a setting that decant does not allow.
func (side Side) Refuse(s endpoint.Setting, why string) error {
	return job.Usagef("%s %s is not allowed: %s", side, s.Name, why)
}

// Failed blames a setting for the server's refusal of it.
func (side Side) Failed(s endpoint.Setting, err error) error {
	if err == nil || errors.Is(err, endpoint.ErrConnection) {
		return err
	}
	return job.Usagef("%s %s: %v", side, s.Name, err)
}
