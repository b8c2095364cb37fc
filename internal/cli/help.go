package cli

import (
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/decantdb/decant/internal/manual"
	"github.com/decantdb/decant/internal/version"
	"github.com/decantdb/decant/job"
)

var topics = []manual.Topic{
	topic("Tables", "usage.md#choose-tables table-rules.md", "schema table match exclude filter materialize"),
	topic("Rows and columns", "queries.md top-ups.md",
		"query columns target-columns where order-by offset limit split-by split-bounds split-chunks split-where since overlap"),
	topic("Names and types", "schema.md types.md casts.md table-rules.md pgloader-conventions.md",
		"target-schema target-table rename case alter conventions cast collation decode time-zone dialect"),
	topic("What is carried", "usage.md#copy-only-a-part schema.md", "only without strict"),
	topic("Existing tables and hooks", "writing.md replace.md", "if-exists key update-columns fire-triggers disable-triggers atomic before after-schema after"),
	topic("Bad rows, crashes and proof", "rejects.md resume.md verify.md", "on-error rejects max-rejects resume retries retry-wait verify"),
	topic("Files", "files.md csv.md xlsx.md", "format delimiter quote escape null header encoding decimal-mark date-format column-format sheet"),
	topic("Reading files", "csv.md fields.md locations.md",
		"skip-lines header-rows footer-rows comment field field-unit skip-bytes line-end keep-blanks escape-any files first-file max-unpacked"),
	topic("Writing files", "files.md packages.md sql-packages.md", `drop-others compression max-file-size sheet-rows single-file inline-lobs
		out-format out-delimiter out-quote out-escape out-null out-header out-encoding out-decimal-mark out-date-format out-column-format out-sheet`),
	topic("Connections", "connections.md jdbc.md", "source-set target-set driver-jar consistency"),
	topic("Speed", "usage.md#tune sqlserver.md#writing", "jobs chunk-size batch-size batch-timeout rate-limit bulk"),
	topic("Output", "reports.md", "sql json report metrics quiet verbose"),
	topic("Job files", "jobs.md", "step from save-job context"),
	topic("Workers", "scaling.md", "temporal detach worker-timeout namespace task-queue temporal-tls temporal-ca temporal-cert temporal-key"),
}

func topic(title, pages, flags string) manual.Topic {
	return manual.Topic{Title: title, Pages: strings.Fields(pages), Flags: strings.Fields(flags)}
}

var exitCodes = manual.List{Title: "Exit status", Kind: "Code", Pages: []string{"reports.md"}, Entries: []manual.Entry{
	{Term: strconv.Itoa(exitDone), Meaning: "done as planned"},
	{Term: strconv.Itoa(exitFailed), Meaning: "failed or refused"},
	{Term: strconv.Itoa(exitUsage), Meaning: "wrong usage; nothing was written"},
	{Term: strconv.Itoa(exitIncomplete), Meaning: "finished, but rows were rejected or a planned object failed"},
	{Term: strconv.Itoa(exitDifferent), Meaning: "a comparison found differences"},
	{Term: strconv.Itoa(exitInterrupted), Meaning: "interrupted"},
}}

func manualOf(root *cobra.Command) *manual.Manual {
	return &manual.Manual{Root: root, Main: child(root, "copy"), Topics: topics, Appendix: []manual.List{exitCodes}}
}

func child(root *cobra.Command, name string) *cobra.Command {
	command, _, err := root.Find([]string{name})
	cobra.CheckErr(err)
	return command
}

func init() {
	cobra.EnableCommandSorting = false
	cobra.AddTemplateFunc("flagHelp", func(command *cobra.Command) string { return manualOf(command.Root()).FlagHelp(command) })
}

// addHelp adds cobra's commands help and completion. An unknown topic or shell is wrong usage, which cobra lets succeed.
func (a *app) addHelp(root *cobra.Command) {
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(), "Flags:\n{{.LocalFlags.FlagUsages", "{{flagHelp .", 1))
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()

	completion := child(root, "completion")
	completion.Use, completion.Short = "completion SHELL", "Print the completions for a shell"
	completion.Long = "Print the completions for bash, zsh, fish or powershell. The help of each says how to install them."
	completion.Example = "  source <(decant completion bash)\n  decant completion zsh --help"
	completion.RunE = func(command *cobra.Command, _ []string) error { return command.Help() }

	help := child(root, "help")
	help.Use, help.Short, help.Long = "help [COMMAND]", "Describe a command, or print the reference of all", ""
	help.Example = "  decant help copy\n  decant help --format man > decant.1"
	format := help.Flags().String("format", "", "print the whole reference in this `format`: man or markdown")
	cobra.CheckErr(help.RegisterFlagCompletionFunc("format", cobra.FixedCompletions([]string{"man", "markdown"}, cobra.ShellCompDirectiveNoFileComp)))
	help.Args = func(_ *cobra.Command, args []string) error {
		if *format != "" && len(args) > 0 {
			return job.Usagef("--format prints the reference of all commands: leave out %q", args[0])
		}
		_, _, err := root.Find(args)
		return err
	}
	describe := help.Run
	help.RunE = func(command *cobra.Command, args []string) error {
		if *format != "" {
			return a.printReference(manualOf(root), *format)
		}
		describe(command, args)
		return nil
	}
}

func (a *app) printReference(m *manual.Manual, format string) error {
	var text string
	switch format {
	case "man":
		text = m.Man(version.Release())
	case "markdown":
		text = m.Markdown()
	default:
		return job.Usagef("--format is man or markdown, not %q", format)
	}
	a.running = true
	_, err := io.WriteString(a.stdout, text)
	return unlessUnread(err)
}
