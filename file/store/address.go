package store

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/decantdb/decant/job"
)

// Stdin is the address of standard input.
const Stdin = "-"

// A Bucket is a Folder of a remote store.
type Bucket interface {
	Folder
	// Objects returns the files whose names start with prefix, by name. Unless deep, it may leave out those with a slash after it.
	Objects(ctx context.Context, prefix string, deep bool) (map[string]Object, error)
}

// An Opener opens the prefix of keys that a URL's path names: "", or text that ends in a slash and starts with none.
type Opener func(ctx context.Context, bucket, prefix string, parameters url.Values) (Bucket, error)

var openers sync.Map

// Register makes the scheme of a remote store known.
func Register(scheme string, open Opener) {
	if _, taken := openers.LoadOrStore(scheme, open); taken {
		panic("store: " + scheme + " is registered twice")
	}
}

// An address is a URL in parts. A key is taken as it is written, as the stores' own clients do.
type address struct{ scheme, host, key, query string }

var (
	urlStart = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+]+)://([^/?#]*)/?`)
	// Any other question mark belongs to a glob.
	parameters = regexp.MustCompile(`\?\w+=`)
)

func parse(where string) (a address, isURL bool) {
	m := urlStart.FindStringSubmatch(where)
	if m == nil {
		return a, false
	}
	a = address{scheme: strings.ToLower(m[1]), host: m[2], key: where[len(m[0]):]}
	if a.web() {
		a.key, _, _ = strings.Cut(a.key, "#")
		a.key, a.query, _ = strings.Cut(a.key, "?")
	} else if at := parameters.FindStringIndex(a.key); at != nil {
		a.key, a.query = a.key[:at[0]], a.key[at[0]+1:]
	}
	return a, true
}

func (a address) web() bool { return a.scheme == "http" || a.scheme == "https" }

// String leaves out the login and the parameters.
func (a address) String() string {
	return a.scheme + "://" + a.host[strings.LastIndexByte(a.host, '@')+1:] + "/" + a.key
}

// Redact returns an address without the login and the parameters of a URL, which may be secrets.
func Redact(where string) string {
	if a, isURL := parse(where); isURL {
		if _, err := url.Parse(a.scheme + "://" + a.host); err != nil {
			return a.scheme + "://…" // a password with a slash in it may be anywhere
		}
		return a.String()
	}
	return where
}

// IsFolder reports whether an address ends in a slash, or is a whole bucket or a directory that exists.
func IsFolder(where string) bool {
	if a, isURL := parse(where); isURL {
		return !a.web() && (a.key == "" || strings.HasSuffix(a.key, "/"))
	}
	if where == "" || where == Stdin {
		return false
	}
	info, err := os.Stat(where)
	return os.IsPathSeparator(where[len(where)-1]) || err == nil && info.IsDir()
}

// Split cuts a file's address into that of its folder, which keeps a URL's parameters, and its name.
func Split(where string) (folder, name string) {
	a, isURL := parse(where)
	if !isURL {
		if folder, name = filepath.Split(where); folder == "" {
			folder = "." + string(filepath.Separator)
		}
		return folder, name
	}
	cut := strings.LastIndexByte(a.key, '/') + 1
	folder, name = a.scheme+"://"+a.host+"/"+a.key[:cut], a.key[cut:]
	if a.query != "" {
		folder += "?" + a.query
	}
	if plain, err := url.PathUnescape(name); a.web() && err == nil {
		name = plain
	}
	return folder, name
}

// OpenFolder opens a directory or a prefix in a bucket, which need not exist. It changes nothing.
func OpenFolder(ctx context.Context, where string) (Folder, error) {
	a, isURL := parse(where)
	switch {
	case !isURL:
		return openDirectory(where)
	case a.web():
		return nil, job.Usagef("%s: %s:// can only be read, one file at a time; it cannot be a target or a package", Redact(where), a.scheme)
	case a.key != "" && !strings.HasSuffix(a.key, "/"):
		a.key += "/"
	}
	return a.open(ctx, a.key)
}

func (a address) open(ctx context.Context, prefix string) (Bucket, error) {
	open, known := openers.Load(a.scheme)
	switch {
	case !known && a.scheme == "s3":
		return nil, job.Usagef(`this program cannot reach s3://: it must import _ "github.com/decantdb/decant/file/s3"`)
	case !known:
		return nil, job.Usagef("files cannot be reached through %s://", a.scheme)
	case a.host == "" || strings.ContainsAny(a.host, "@:"):
		return nil, job.Usagef("%[1]s:// takes a bucket's name, with no login and no port: %[1]s://BUCKET/KEY?endpoint=URL", a.scheme)
	}
	values, err := url.ParseQuery(a.query)
	if err != nil {
		return nil, job.Usagef("%s: its parameters cannot be read", a)
	}
	return open.(Opener)(ctx, a.host, prefix, values)
}
