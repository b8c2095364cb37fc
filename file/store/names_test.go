package store

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/decantdb/decant/endpoint"
)

func TestNaturalOrder(t *testing.T) {
	want := strings.Fields("a a1 a01x a2 a10 a99999999999999999999 a100000000000000000000 a_1_2 a_1_10 a_02 a_2 b")
	got := slices.Clone(want)
	slices.Reverse(got)
	if slices.SortFunc(got, natural); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestCommonName(t *testing.T) {
	for names, want := range map[string]string{
		"sales_2024_01.csv sales_2024_02.csv": "sales", "t1.csv": "t1", "a.csv b.csv": "folder", "mä.csv mö.csv": "m", "1.csv 2.csv": "folder",
		"orders.part1.csv orders.part2.csv": "orders", "rampart1.csv rampart2.csv": "rampart", "part-0-ab.csv part-0-ac.csv": "folder",
	} {
		var parts []Object
		for name := range strings.FieldsSeq(names) {
			parts = append(parts, Bytes(name, nil))
		}
		if got := commonName(parts, "folder"); got != want {
			t.Errorf("%s: got %q, want %q", names, got, want)
		}
	}
}

func TestSplit(t *testing.T) {
	for where, want := range map[string][2]string{
		"a.csv": {"./", "a.csv"}, "/d/a.csv": {"/d/", "a.csv"}, "s3://b/a?.csv": {"s3://b/", "a?.csv"},
		"s3://b/d/a.csv?endpoint=http://h/": {"s3://b/d/?endpoint=http://h/", "a.csv"}, "https://h/a%20b.csv?x#y": {"https://h/?x", "a b.csv"},
	} {
		if folder, name := Split(where); [2]string{folder, name} != want || IsFolder(where) || IsFolder(folder) == strings.HasPrefix(where, "https") {
			t.Errorf("%s: got %q and %q", where, folder, name)
		}
	}
}

func TestKindsOfFailure(t *testing.T) {
	for errno, kind := range map[syscall.Errno]error{syscall.ENOSPC: endpoint.ErrFull, syscall.EACCES: endpoint.ErrDenied, syscall.EROFS: endpoint.ErrDenied} {
		if err := failure("a.csv", &fs.PathError{Op: "write", Path: "x", Err: errno}); !errors.Is(err, kind) || err.Error() != "a.csv: "+errno.Error() {
			t.Errorf("got %v, want %v", err, kind)
		}
	}
}
