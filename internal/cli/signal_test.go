//go:build unix

package cli_test

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// startUntil starts a command and reads its log up to a line with the given text. rest returns what follows.
func startUntil(t *testing.T, command *exec.Cmd, text string) (rest func() string) {
	t.Helper()
	pipe, err := command.StderrPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	log := bufio.NewReader(pipe)
	for seen := ""; !strings.Contains(seen, text); {
		line, err := log.ReadString('\n')
		if seen += line; err != nil {
			t.Fatalf("the log ended without %q:\n%s", text, seen)
		}
	}
	return func() string {
		tail, _ := io.ReadAll(log)
		_ = command.Wait() // the caller reads the exit code
		return string(tail)
	}
}

func TestASignalStopsACopyCleanly(t *testing.T) {
	source := sqliteWith(t, endless)
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			var summary strings.Builder
			command := exec.CommandContext(t.Context(), "decant", "copy", source.URL, "out.db", "--table", "endless", "--verbose", "--report", "r.json")
			command.Dir, command.Stdout = t.TempDir(), &summary
			rest := startUntil(t, command, "endless: copying")
			if err := command.Process.Signal(signal); err != nil {
				t.Fatal(err)
			}
			if log := rest(); !strings.HasSuffix(log, "decant: interrupted\n  Nothing of the copy is left in the target.\n") || command.ProcessState.ExitCode() != 130 {
				t.Errorf("%v after:\n%s", command.ProcessState, log)
			}
			if !strings.Contains(summary.String(), "\nTotal (interrupted) ") {
				t.Errorf("the summary is:\n%s", &summary)
			}
			if report, _ := os.ReadFile(filepath.Join(command.Dir, "r.json")); !strings.Contains(string(report), `"status": "interrupted",`+"\n"+`  "error": "interrupted\n`) {
				t.Errorf("the report is:\n%s", report)
			}
			if left, _ := filepath.Glob(filepath.Join(command.Dir, "out.db*")); left != nil {
				t.Errorf("%v is left", left)
			}
		})
	}
}

func TestACopyOutlivesItsReader(t *testing.T) {
	source, target := sqliteWith(t, endless), sqliteWith(t, "")
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	reader.Close()
	command := exec.CommandContext(t.Context(), "decant", "copy", source.URL, target.URL)
	command.Stdout, command.Stderr = writer, writer
	if err := command.Run(); err != nil {
		t.Fatal(err)
	}
	if rows := target.Query(t, "SELECT n FROM t"); len(rows) != 1 {
		t.Errorf("the target has %v", rows)
	}
}

func TestACopyUnderNohupOutlivesItsTerminal(t *testing.T) {
	// Each table adds to the log, which fills the pipe: the copy cannot end before the signal has been sent.
	var script strings.Builder
	for i := range 100 {
		script.WriteString("CREATE TABLE " + strings.Repeat("t", 500+i) + " (n);")
	}
	source, target := sqliteWith(t, script.String()), sqliteWith(t, "")
	command := exec.CommandContext(t.Context(), "nohup", "decant", "copy", source.URL, target.URL, "--verbose")
	rest := startUntil(t, command, "read catalogs")
	if err := command.Process.Signal(syscall.SIGHUP); err != nil {
		t.Fatal(err)
	}
	if rest(); !command.ProcessState.Success() {
		t.Error(command.ProcessState)
	}
}
