package s3

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"golang.org/x/sync/errgroup"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/store"
	"github.com/decantdb/decant/internal/testdb/testbucket"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func folderAt(t *testing.T, where string) store.Folder {
	folder, err := store.OpenFolder(t.Context(), where)
	must(t, err)
	return folder
}

// through opens a bucket behind a proxy, whose handler may pass a request on.
func through(t *testing.T, b *testbucket.Bucket, handle func(w http.ResponseWriter, r *http.Request, server http.Handler)) store.Folder {
	t.Setenv("AWS_MAX_ATTEMPTS", "1")
	target, err := url.Parse(b.Endpoint)
	must(t, err)
	server := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.Out.Host = r.In.Host // it is signed
	}}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(w, r, server) }))
	t.Cleanup(proxy.Close)
	return folderAt(t, strings.Replace(b.URL(""), b.Endpoint, proxy.URL, 1))
}

func put(ctx context.Context, folder store.Folder, name string, data []byte) error {
	u, err := folder.Create(ctx, name)
	if err != nil {
		return err
	}
	_, _ = u.Write(data) // Close tells
	return u.Close()
}

func get(ctx context.Context, folder store.Folder, name string) ([]byte, error) {
	o, err := folder.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	r, err := o.Open(ctx, 0)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}

func wantNoParts(t *testing.T, b *testbucket.Bucket) {
	t.Helper()
	open, err := b.Client.ListMultipartUploads(t.Context(), &s3.ListMultipartUploadsInput{Bucket: &b.Name, Prefix: &b.Prefix})
	if must(t, err); len(open.Uploads) > 0 {
		t.Errorf("%d uploads are left open", len(open.Uploads))
	}
}

func TestEndpointFromTheEnvironment(t *testing.T) {
	b := testbucket.New(t)
	b.Put(t, "a", "1")
	_, err := get(t.Context(), folderAt(t, "s3://"+b.Name+"/"+b.Prefix), "a")
	must(t, err)
}

// cutOff drops its connection after some bytes.
type cutOff struct {
	http.ResponseWriter
	left int
}

func (c *cutOff) Write(p []byte) (int, error) {
	n, err := c.ResponseWriter.Write(p[:min(len(p), c.left)])
	if c.left -= n; n < len(p) {
		c.ResponseWriter.(http.Flusher).Flush()
		panic(http.ErrAbortHandler)
	}
	return n, err
}

func TestBrokenReadIsContinued(t *testing.T) {
	b, data := testbucket.New(t), noise(1<<20)
	b.Put(t, "a", string(data))
	var allowed atomic.Int64
	folder := through(t, b, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		server.ServeHTTP(&cutOff{w, int(allowed.Load())}, r)
	})
	if _, err := get(t.Context(), folder, "a"); !errors.Is(err, endpoint.ErrConnection) {
		t.Errorf("without any progress: got %v", err)
	}
	allowed.Store(100_000)
	if got, err := get(t.Context(), folder, "a"); err != nil || !bytes.Equal(got, data) {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
}

func TestFailedUploadLeavesNoParts(t *testing.T) {
	b := testbucket.New(t)
	folder := through(t, b, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if r.URL.Query().Get("partNumber") == "2" {
			panic(http.ErrAbortHandler)
		}
		server.ServeHTTP(w, r)
	})
	if err := put(t.Context(), folder, "a", noise(2*minPart+1)); !errors.Is(err, endpoint.ErrConnection) {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	u, err := folder.Create(ctx, "a")
	must(t, err)
	_, err = u.Write(noise(minPart + 1))
	must(t, err)
	cancel()
	u.Abort()
	if wantNoParts(t, b); len(b.Names(t)) > 0 {
		t.Errorf("%q is left", b.Names(t))
	}
}

func TestStoreWithoutConditionalWrites(t *testing.T) {
	folder := through(t, testbucket.New(t), func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if r.Header.Get("If-None-Match") != "" {
			w.WriteHeader(http.StatusNotImplemented)
			return
		}
		server.ServeHTTP(w, r)
	})
	ctx := t.Context()
	must(t, errors.Join(put(ctx, folder, "a", []byte("1")), folder.Move(ctx, "a", "b", false), put(ctx, folder, "a", nil)))
	if err := folder.Move(ctx, "a", "b", false); !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v", err)
	}
}

func TestMoveInParts(t *testing.T) {
	defer func(old int64) { copyPart = old }(copyPart)
	copyPart = minPart
	b, data := testbucket.New(t), noise(2*minPart+3)
	folder := folderAt(t, b.URL(""))
	must(t, errors.Join(put(t.Context(), folder, "a b", data), folder.Move(t.Context(), "a b", "c", false)))
	if got, err := get(t.Context(), folder, "c"); err != nil || !bytes.Equal(got, data) || len(b.Names(t)) != 1 {
		t.Errorf("got %d bytes, %v, among %q", len(got), err, b.Names(t))
	}
	wantNoParts(t, b)
}

func TestMemoryOfEightUploads(t *testing.T) {
	folder, block := folderAt(t, testbucket.New(t).URL("")), noise(minPart)
	var uploads errgroup.Group
	for _, name := range "abcdefgh" {
		uploads.Go(func() error {
			u, err := folder.Create(t.Context(), string(name))
			if err != nil {
				return err
			}
			defer u.Abort()
			for i := 0; i < 4 && err == nil; i++ {
				_, err = u.Write(block)
				runtime.GC()
				var m runtime.MemStats
				if runtime.ReadMemStats(&m); m.HeapAlloc > 110<<20 {
					t.Errorf("%d MiB are in use", m.HeapAlloc>>20)
				}
			}
			return err
		})
	}
	must(t, uploads.Wait())
}

func TestFailures(t *testing.T) {
	b := testbucket.New(t)
	t.Setenv("AWS_MAX_ATTEMPTS", "1")
	fails := func(where string, kind error, words string) {
		t.Helper()
		_, err := store.Find(t.Context(), where, 0)
		if err == nil || kind != nil && !errors.Is(err, kind) || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: got %v; want %v with %q", where, err, kind, words)
		}
	}
	broken := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer broken.Close()
	fails(strings.Replace(b.URL("a"), b.Endpoint, broken.URL, 1), endpoint.ErrConnection, "/a: ")
	fails(strings.Replace(b.URL(""), b.Name, "decant-none", 1), endpoint.ErrMissing, "no such bucket")
	fails(b.URL("a")+"&password=hush", nil, "password")
	fails(strings.Replace(b.URL("a"), "s3://", "s3://me:hush@", 1), nil, "no login")
	fails(b.URL("")+"&anonymous=true", endpoint.ErrDenied, "403")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "hush")
	fails(b.URL(""), endpoint.ErrLogin, "403")
}

func TestReadAhead(t *testing.T) {
	const size, step = 64 << 20, 16 << 10
	for _, columns := range []int64{1, 4, 64} {
		var requests, fetched int
		r := &random{size: size, ahead: maxAhead, fetch: func(p []byte, _ int64) error {
			requests, fetched = requests+1, fetched+len(p)
			return nil
		}}
		p := make([]byte, step)
		for at := int64(0); at < size/columns; at += step {
			for c := range columns {
				_, err := r.ReadAt(p, c*size/columns+at)
				must(t, err)
			}
		}
		if requests > size/step/3 || fetched > 2*size || r.kept > maxKept {
			t.Errorf("%d columns: %d requests for %d MiB", columns, requests, fetched>>20)
		}
	}
}
