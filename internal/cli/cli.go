// Package cli is the decant command. It only turns flags into jobs, and events and results into text.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/jobfile"
	"github.com/decantdb/decant/internal/jobfile/pgload"
	"github.com/decantdb/decant/internal/report"
	"github.com/decantdb/decant/job"
)

// The exit codes.
const (
	exitDone        = 0
	exitFailed      = 1
	exitUsage       = 2
	exitIncomplete  = 3
	exitDifferent   = 4
	exitInterrupted = 130
)

var lineStart = regexp.MustCompile(`\n(\S)`)

// An app is one invocation. Results go to stdout; progress, logs and errors to stderr.
type app struct {
	stdout, stderr io.Writer
	args           []string
	// running is set once the command line has been accepted.
	running bool
	// loads is set if the job is in pgloader's language.
	loads bool
	// passwords are those that were typed, by address, so that each is asked for once.
	passwords map[string]string
	// resolve gives the address for a saved name. names has those that it was given, by address.
	resolve func(text string) (string, error)
	names   map[string]string
	// overrides, each KEY=VALUE, are the flags that set keys of application.yml.
	overrides []string
	temporal  temporalFlags
}

// Main runs the command line of this process, and returns its exit code.
func Main() int {
	paceCollector(struct{}{})
	// A reader that goes away, such as head, must not end a copy half-way.
	signal.Ignore(syscall.SIGPIPE)
	stoppers := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		stoppers = append(stoppers, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), stoppers...)
	defer stop()
	// The first signal starts the clean-up; a second one ends the process at once.
	context.AfterFunc(ctx, stop)
	return Run(ctx, os.Args[1:], os.Stdout, os.Stderr)
}

// Run runs a command line, and returns its exit code.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	a := &app{stdout: stdout, stderr: stderr, args: args, passwords: map[string]string{}, names: map[string]string{}}
	a.resolve = a.resolver(ctx)
	root := a.root()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return exitDone
	}
	// Further lines are indented, so that none passes for a message of its own.
	code, message := exitFailed, lineStart.ReplaceAllString(hidePasswords(report.Message(err), args), "\n  $1")
	if a.loads {
		message = strings.Join(append([]string{message}, pgload.Glossary(message, args)...), "\n  ")
	}
	var usage *decant.UsageError
	var stopped *decant.StepError
	var incomplete *decant.IncompleteError
	switch {
	case errors.Is(err, context.Canceled):
		code = exitInterrupted
	case errors.As(err, new(*jobfile.Error)):
		code = exitUsage
	case errors.As(err, &stopped) && len(stopped.Done) > 0 && errors.As(err, &usage):
		// Wrong usage promises that nothing was written.
	case !a.running || errors.As(err, &usage):
		code, message = exitUsage, fmt.Sprintf("%s\nRun '%s --help' for usage.", strings.TrimSpace(message), command.CommandPath())
	case errors.As(err, new(*decant.DifferencesError)):
		code = exitDifferent
	case errors.As(err, &incomplete):
		code = exitIncomplete
	}
	fmt.Fprintln(stderr, "decant:", report.Printable(message))
	return code
}

// unlessUnread drops the error of writing results that nobody reads any more.
func unlessUnread(err error) error {
	if errors.Is(err, syscall.EPIPE) {
		return nil
	}
	return err
}

var mayHoldPassword = regexp.MustCompile(`(?s):.*@|=`)

// hidePasswords is for a URL that was put in the wrong place, and that an error therefore quotes.
func hidePasswords(message string, args []string) string {
	for _, arg := range args {
		if _, text, found := strings.Cut(arg, "://"); found && mayHoldPassword.MatchString(text) {
			quoted := strings.Trim(fmt.Sprintf("%q", text), `"`)
			message = strings.NewReplacer("://"+text, "://…", "://"+quoted, "://…").Replace(message)
		}
	}
	return message
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "decant",
		Short: "Move tables, structure and rows, between databases and files",
		Long: `decant moves tables, structure and rows, between databases and files.

A database is a URL, a file, or a name from decant connections:
  postgres://user@host/name, and likewise mysql, mariadb, sqlserver, oracle, clickhouse, mongodb, db2
  jdbc:h2:./shop, or any other JDBC URL
  shop.db   shop.duckdb   shop.accdb`,
		Version:       aboutBuild(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetVersionTemplate("decant {{.Version}}\n")
	root.Flags().Bool("version", false, "print the version") // without -v, which is --verbose
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		// The rest of the argument may be a password, given as the mysql client takes it.
		if message, _, found := strings.Cut(err.Error(), "' in -"); found {
			return errors.New(message + "'")
		}
		return err
	})
	root.AddCommand(a.copyCommand(), a.planCommand(), a.verifyCommand(), a.runCommand(), a.jobSchemaCommand(), a.inspectCommand(), a.sqlCommand(), a.uiCommand(), a.connectionsCommand(),
		a.workerCommand(), a.watchCommand(), a.cancelCommand(), a.demoCommand(), a.versionCommand())
	a.addHelp(root)
	return root
}

// run marks the start of a command's own work: errors before it are wrong usage.
func (a *app) run(work func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		a.running = true
		return work(command.Context(), args)
	}
}

// arguments checks their number, and names them if it is wrong.
func arguments(least int) cobra.PositionalArgs {
	const most = 2
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return job.Usagef("the command is: decant %s, but it was given %s", command.Use, report.Count(int64(len(args)), "argument"))
		}
		return nil
	}
}
