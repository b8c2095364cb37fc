package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/file"
	"github.com/decantdb/decant/internal/jobfile"
	"github.com/decantdb/decant/internal/jobfile/yamljob"
	"github.com/decantdb/decant/internal/report"
	"github.com/decantdb/decant/internal/sequence"
	"github.com/decantdb/decant/internal/transfer"
	"github.com/decantdb/decant/job"
)

func registerSave(command *cobra.Command, path *string) {
	command.Flags().StringVar(path, "save-job", "", "first save the job in this new .yaml `file`, without its passwords")
	cobra.CheckErr(command.MarkFlagFilename("save-job", "yaml", "yml"))
}

// saveJob writes a job file, if there is a path. It leaves out --resume, which is about one run.
func (a *app) saveJob(path string, steps decant.Steps, out output) error {
	if path == "" {
		return nil
	} else if path != file.Standard && !isYAML(path) {
		return job.Usagef("--save-job %q must end in .yaml or .yml", path)
	}
	saved := &jobfile.File{Report: out.report, Quiet: out.quiet, Verbose: out.verbose}
	for _, step := range steps {
		if err := sequence.CheckStep(&step, transfer.Options{}); err != nil {
			return err
		} else if step.Copy != nil {
			fresh := *step.Copy
			fresh.Resume, step.Copy = false, &fresh
		}
		saved.Steps = append(saved.Steps, step)
	}
	text, variables, err := yamljob.Write(saved)
	if err != nil {
		return fmt.Errorf("--save-job: %w", err)
	}
	if path == file.Standard {
		_, err = a.stdout.Write(text)
	} else if err = writeNew(path, text); err == nil && !out.quiet {
		fmt.Fprintln(a.stderr, "saved the job as", report.OneLine(path))
	}
	if err != nil {
		return fmt.Errorf("--save-job: %w", err)
	} else if variables != nil {
		fmt.Fprintln(a.stderr, "The saved job has no passwords. To run it, set these environment variables:")
	}
	for _, v := range variables {
		fmt.Fprintf(a.stderr, "  %s: %s\n", v.Name, report.OneLine(v.Holds))
	}
	return nil
}

// writeNew leaves a file that exists. One with the same job is no error, so that the same command can run again.
func writeNew(path string, text []byte) error {
	head := "# To have an editor check this file: decant job-schema > " + yamljob.SchemaFile + "\n"
	if _, err := os.Stat(filepath.Join(filepath.Dir(path), yamljob.SchemaFile)); err == nil {
		head = ""
	}
	head += "# yaml-language-server: $schema=" + yamljob.SchemaFile + "\n"
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		if old, err := jobfile.Text(path); err == nil && bytes.HasSuffix(old, text) {
			return nil
		}
		return fmt.Errorf("%s exists, and nothing was written: remove it, or give another name", path)
	} else if err != nil {
		return err
	}
	_, err = file.Write(append([]byte(head), text...))
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path) // half a job may be a job
	}
	return err
}
