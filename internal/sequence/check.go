package sequence

import (
	"fmt"
	"slices"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/transfer"
	"github.com/decantdb/decant/job"
)

// CheckStep finds what is wrong with a step itself. It makes no connection.
func CheckStep(step *job.Step, options transfer.Options) error {
	if err := step.Validate(); err != nil {
		return err
	} else if step.Copy != nil {
		return transfer.Check(step.Copy, options)
	} else if options.Transaction != nil {
		return job.Usagef("SQL cannot run within the caller's transaction: run it there yourself")
	}
	switch address, err := endpoint.ParseAddress(step.SQL.Address); {
	case err != nil:
		return fmt.Errorf("target: %w", err)
	case address.IsData():
		return job.Usagef("target: SQL runs in a database, and %s is none", address)
	default:
		return checkScript(step.SQL, address)
	}
}

// Check finds what would keep any step from running, whatever the databases hold.
func Check(steps job.Steps, options transfer.Options) error {
	if len(steps) == 0 {
		return job.Usagef("the job has no steps")
	}
	names, piped := steps.Names(), false
	for i, step := range steps {
		err := CheckStep(&step, options)
		switch source, target := Addresses(step); {
		case err != nil:
		case slices.Index(names, names[i]) < i:
			err = job.Usagef("an earlier step has that name too")
		case target == "" && options.Transaction == nil:
			err = job.Usagef("a copy needs a target")
		case source == "-" && piped:
			err = job.Usagef("only one step can read standard input")
		default:
			piped = piped || source == "-"
		}
		if err = step.Secrets().HideIn(err); err != nil && steps.Plain() {
			return err
		} else if err != nil {
			return fmt.Errorf("step %s: %w", names[i], err)
		}
	}
	return nil
}

// Addresses returns what a step reads and what it writes to. SQL has only the second.
func Addresses(step job.Step) (source, target string) {
	switch {
	case step.Copy != nil:
		return step.Copy.Source, step.Copy.Target
	case step.SQL != nil:
		return "", step.SQL.Address
	}
	return "", ""
}
