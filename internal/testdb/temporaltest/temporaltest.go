// Package temporaltest runs Temporal's development server on loopback, for tests and the benchmark.
package temporaltest

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// A Server keeps its workflows in a file, and so has them again after Kill and Run.
type Server struct {
	// Address is HOST:PORT.
	Address string

	dir     string
	process *exec.Cmd
	exited  chan struct{}
}

// Start runs the program temporal, from PATH, with its files in a folder.
func Start(dir string) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &Server{Address: listener.Addr().String(), dir: dir}
	if err := listener.Close(); err != nil {
		return nil, err
	}
	return s, s.Run()
}

// Require skips a test if there is no such program, or with DECANT_TEST_REQUIRE fails it.
func Require(t testing.TB) {
	t.Helper()
	if _, err := exec.LookPath("temporal"); err != nil && os.Getenv("DECANT_TEST_REQUIRE") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("temporal is not on PATH: make test installs it")
	}
}

// New starts a server for one test.
func New(t testing.TB) *Server {
	t.Helper()
	Require(t)
	s, err := Start(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Kill)
	return s
}

// Run returns once the server answers.
func (s *Server) Run() error {
	host, port, _ := net.SplitHostPort(s.Address) // a listener gave it
	var output bytes.Buffer
	s.process = s.command("server", "start-dev", "--headless", "--ip", host, "--port", port, "--log-level", "error", "--db-filename", filepath.Join(s.dir, "temporal.db"),
		"--sqlite-pragma", "journal_mode=WAL", "--sqlite-pragma", "synchronous=NORMAL", "--dynamic-config-value", "frontend.enableServerVersionCheck=false")
	s.process.Stdout, s.process.Stderr, s.process.SysProcAttr = &output, &output, WithParent()
	if err := s.process.Start(); err != nil {
		return err
	}
	process, exited := s.process, make(chan struct{})
	s.exited = exited
	go func() {
		_ = process.Wait() // it ends only by being killed, or with what it has printed
		close(exited)
	}()
	for until := time.Now().Add(2 * time.Minute); time.Now().Before(until); {
		select {
		case <-exited:
			return fmt.Errorf("temporal has ended: %s", &output)
		case <-time.After(200 * time.Millisecond):
		}
		if conn, err := net.Dial("tcp", s.Address); err == nil && conn.Close() == nil && s.command("task-queue", "describe", "--address", s.Address, "--task-queue", "none").Run() == nil {
			return nil
		}
	}
	s.Kill()
	return errors.New("temporal does not answer")
}

func (s *Server) command(args ...string) *exec.Cmd {
	command := exec.Command("temporal", args...)
	// None of the user's settings, and no call home. It collects garbage seldom, to leave the processor to the tests.
	command.Env = []string{"HOME=" + s.dir, "TEMPORAL_VERSION_CHECK_DISABLED=true", "GOGC=400"}
	return command
}

// Kill ends the server at once.
func (s *Server) Kill() {
	_ = s.process.Process.Kill() // it may have ended
	<-s.exited
}
