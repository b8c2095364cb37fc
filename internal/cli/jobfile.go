package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/jobfile"
	"github.com/decantdb/decant/internal/jobfile/yamljob"
	"github.com/decantdb/decant/internal/option"
	"github.com/decantdb/decant/internal/report"
	"github.com/decantdb/decant/internal/sequence"
	"github.com/decantdb/decant/internal/transfer"
	"github.com/decantdb/decant/job"
)

func isYAML(path string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(path)))
}

// isJobFile tells the argument of plan or verify from a source.
func isJobFile(args []string) bool { return len(args) == 1 && isYAML(args[0]) }

func orJobFile(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if isJobFile(args) {
			return nil
		}
		return check(command, args)
	}
}

// readJobFile is where a file's format is chosen.
func readJobFile(path string) (*jobfile.File, error) {
	text, err := jobfile.Text(path)
	if wrong, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, &jobfile.Error{File: path, Message: "the job file cannot be read: " + wrong.Err.Error()}
	} else if err != nil {
		return nil, err
	}
	return yamljob.Read(path, text, yamljob.Config{
		Lookup: os.LookupEnv,
		Check:  func(step *job.Step) error { return sequence.CheckStep(step, transfer.Options{}) },
	})
}

// stepChoice holds the flags that choose among the steps of a job file.
type stepChoice struct {
	from string
	only []string
}

func (c *stepChoice) register(command *cobra.Command) {
	command.Flags().StringArrayVar(&c.only, "step", nil, "take only this `step` of a job file, by name or number (repeatable)")
	command.Flags().StringVar(&c.from, "from", "", "start at this `step` of a job file")
}

// either returns the chosen steps of a job file, or else the one copy that the arguments and flags describe.
// The file's own report is left alone: it is that of a run.
func (c *stepChoice) either(flags *jobFlags, args []string) (decant.Steps, error) {
	if !isJobFile(args) {
		if c.from != "" || c.only != nil {
			return nil, job.Usagef("--step and --from choose among the steps of a job file, whose name ends in .yaml or .yml")
		}
		j, err := flags.build(args)
		return decant.Steps{{Copy: &j}}, err
	}
	var resume bool
	for _, g := range flags.given {
		var err error
		if g.Name != "resume" {
			return nil, job.Usagef("--%s does not go with a job file: write it there, as the key %[1]s", g.Name)
		} else if resume, err = option.ParseSwitch(g.Text); err != nil {
			return nil, job.Usagef("--resume %v", err)
		}
	}
	file, err := readJobFile(args[0])
	if err != nil {
		return nil, err
	}
	steps, err := file.Steps.Choose(c.from, c.only...)
	if err == nil && resume {
		resumeFirst(steps)
	}
	return steps, err
}

func (a *app) jobSchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "job-schema",
		Short:   "Print the JSON Schema of job files, for editors",
		Example: "  decant job-schema > " + yamljob.SchemaFile,
		Args:    cobra.NoArgs,
		RunE: a.run(func(context.Context, []string) error {
			return unlessUnread(report.WriteJSON(a.stdout, yamljob.Schema()))
		}),
	}
}
