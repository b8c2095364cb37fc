package web

import (
	"context"
	"io"
	"log"
	"net/http"
	"os"
	"strings"
	"testing"

	_ "github.com/decantdb/decant/db/jdbc"
	_ "github.com/decantdb/decant/db/mongodb"
	_ "github.com/decantdb/decant/db/mysql"
	_ "github.com/decantdb/decant/db/postgres"
	_ "github.com/decantdb/decant/db/sqlite"
	_ "github.com/decantdb/decant/db/sqlserver"
	_ "github.com/decantdb/decant/file/all"
	"github.com/decantdb/decant/internal/saved"
	"github.com/decantdb/decant/internal/saved/savedtest"
	"github.com/decantdb/decant/internal/web/webtest"
)

func TestMain(m *testing.M) {
	code := m.Run()
	webtest.Stop()
	os.Exit(code)
}

// A site is a running server with a config folder of its own.
type site struct {
	*Server
	t *testing.T
}

type failOnWrite struct{ t *testing.T }

func (f failOnWrite) Write(line []byte) (int, error) {
	f.t.Errorf("the server logs: %s", line)
	return len(line), nil
}

// newSite starts a server, after each of adjust has had its Config.
func newSite(t *testing.T, adjust ...func(*Config)) *site {
	t.Helper()
	config := Config{Connections: saved.New(t.TempDir(), &savedtest.Keyring{}), Log: log.New(failOnWrite{t}, "", 0)}
	for _, change := range adjust {
		change(&config)
	}
	ctx, stop := context.WithCancel(context.WithoutCancel(t.Context()))
	server, err := Listen(ctx, config)
	if err != nil {
		stop()
		t.Fatal(err)
	}
	served := make(chan error)
	go func() { served <- server.Serve() }()
	t.Cleanup(func() {
		stop()
		if err := <-served; err != nil {
			t.Error(err)
		}
	})
	return &site{server, t}
}

// save adds a connection.
func (s *site) save(name, address string) {
	s.t.Helper()
	if _, err := s.config.Connections.Save(saved.Draft{Name: name, Address: address, Keep: true}); err != nil {
		s.t.Fatal(err)
	}
}

// open loads a link in a new tab of the browser.
func (s *site) open(link string) *webtest.Tab {
	s.t.Helper()
	tab := webtest.NewTab(s.t, s.URL())
	tab.Go(link)
	return tab
}

type answer struct {
	status int
	header http.Header
	body   string
}

// get and post ask as a script does, with pairs of a name and a value, and follow redirects.
func (s *site) get(route string, pairs ...any) answer {
	s.t.Helper()
	return s.ask(http.MethodGet, link(route, pairs...), "")
}

func (s *site) post(route string, pairs ...any) answer {
	s.t.Helper()
	return s.ask(http.MethodPost, route, strings.TrimPrefix(link("", pairs...), "?"))
}

func (s *site) ask(method, link, form string) answer {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.URL()+link, strings.NewReader(form))
	if err != nil {
		s.t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return send(s.t, request)
}

func send(t *testing.T, request *http.Request) answer {
	t.Helper()
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return answer{response.StatusCode, response.Header, string(body)}
}
