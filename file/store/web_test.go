package store_test

import (
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/store"
)

func TestDownload(t *testing.T) {
	var plain, secure, other *httptest.Server
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		to := func(where string) { http.Redirect(w, r, where, http.StatusFound) }
		switch r.URL.Path {
		case "/who.csv":
			_, password, _ := r.BasicAuth()
			_, _ = io.WriteString(w, password+r.Referer())
		case "/a.csv.gz":
			w.Header().Set("Content-Encoding", "gzip")
			_, _ = io.WriteString(w, packed(t, "a.gz", "x"))
		case "/export":
			w.Header().Set("Content-Disposition", `attachment; filename="../offered.csv"`)
		case "/here":
			to(secure.URL + "/who.csv")
		case "/away":
			to(other.URL + "/who.csv")
		case "/down":
			to(plain.URL + "/who.csv?token=secret")
		case "/loop":
			to("/loop?token=secret")
		case "/invalid":
			w.Header().Set("Location", "/%zz?token=secret")
			w.WriteHeader(http.StatusFound)
		case "/page.csv":
			_, _ = io.WriteString(w, "\n<!DOCTYPE html><title>Sign in</title>")
		case "/short", "/stall":
			w.Header().Set("Content-Length", "9")
			_, _ = io.WriteString(w, "a")
			if w.(http.Flusher).Flush(); r.URL.Path == "/stall" {
				<-r.Context().Done()
			}
		case "/private":
			w.WriteHeader(http.StatusUnauthorized)
		case "/partial":
			w.WriteHeader(http.StatusPartialContent)
		default:
			http.NotFound(w, r)
		}
	})
	plain, secure, other = httptest.NewServer(handler), httptest.NewTLSServer(handler), httptest.NewTLSServer(handler)
	defer plain.Close()
	defer secure.Close()
	defer other.Close()
	at := func(path string) string {
		return strings.Replace(secure.URL, "://", "://me:secret@", 1) + path + "?token=secret"
	}
	refused := func(where string, kind error, words ...string) {
		t.Helper()
		_, err := found(t, where)
		if fails(t, err, kind, words...); err != nil && strings.Contains(err.Error(), "secret") {
			t.Errorf("a secret shows: %v", err)
		}
	}

	refused(at("/who.csv"), endpoint.ErrConnection, "certificate")
	trusting := secure.Client().Transport.(*http.Transport).TLSClientConfig
	store.SetWeb(t, trusting, time.Minute)
	for path, want := range map[string]string{"/who.csv": "who=secret", "/here": "who=secret", "/away": "who=", "/a.csv.gz": "a=x", "/export": "offered="} {
		finds(t, at(path), want)
	}
	refused(at("/down"), nil, "from https to http")
	refused(at("/loop"), nil, "10 times")
	refused(at("/invalid"), nil, "not valid")
	refused(at("/page.csv"), nil, "web page")
	refused(at("/short"), endpoint.ErrConnection, secure.URL+"/short", "cut short")
	refused(at("/private"), endpoint.ErrLogin, "401")
	refused(at("/partial"), nil, "206")
	refused(at("/none"), fs.ErrNotExist, "404")
	refused("https://me:secret/secret@127.0.0.1/a.csv", nil, "not a valid URL")
	store.SetWeb(t, trusting, 200*time.Millisecond)
	refused(at("/stall"), endpoint.ErrConnection, "sent nothing")

	_, err := store.OpenFolder(t.Context(), at("/"))
	fails(t, err, nil, secure.URL+"/: ", "cannot be a target")
}
