package store_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/decantdb/decant/file/store"
)

var packedNames = []string{"a.csv.gz", "a.csv.ZST", "a.csv.zip"}

func packed(t testing.TB, name, content string) string {
	var out strings.Builder
	w, err := store.Pack(&out, name)
	if err == nil {
		_, err = io.WriteString(w, content)
	}
	if err = errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// archive takes the name and the content of each member in turn.
func archive(t *testing.T, members ...string) string {
	var out strings.Builder
	w := zip.NewWriter(&out)
	for i := 0; i < len(members); i += 2 {
		member, err := w.CreateHeader(&zip.FileHeader{Name: members[i]})
		must(t, err)
		_, err = io.WriteString(member, members[i+1])
		must(t, err)
	}
	must(t, w.Close())
	return out.String()
}

func unpack(t *testing.T, name, data string, limit int64) (string, error) {
	o, err := store.Unpack(store.Bytes(name, []byte(data)), limit)
	if err != nil {
		return "", err
	}
	return read(t, o, 0)
}

func TestPackAndUnpack(t *testing.T) {
	for _, name := range append([]string{"a.csv"}, packedNames...) {
		for _, content := range []string{"", "x", noise(300_000)} {
			o, err := store.Unpack(store.Bytes("d/"+name, []byte(packed(t, "d/"+name, content))), 0)
			must(t, err)
			o, err = store.Unpack(o, 0)
			must(t, err)
			got, err := read(t, o, 0)
			must(t, err)
			r, err := o.Random(t.Context())
			must(t, err)
			again, err := io.ReadAll(io.NewSectionReader(r, 0, r.Size()))
			must(t, errors.Join(err, r.Close()))
			if o.Base() != "a.csv" || got != content || string(again) != content {
				t.Errorf("%s: got %s with %d and %d bytes, want %d", name, o.Base(), len(got), len(again), len(content))
			}
		}
	}
}

func TestJoinedFilesAreReadWhole(t *testing.T) {
	for _, name := range packedNames[:2] {
		if got, err := unpack(t, name, packed(t, name, "a")+packed(t, name, "b"), 0); got != "ab" || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestDamageIsNeverAShortRead(t *testing.T) {
	content := strings.Repeat("1,some text\n", 20) + noise(50)
	for _, name := range packedNames {
		data := packed(t, name, content)
		for i := range len(data) {
			_, err := unpack(t, name, data[:i], 0)
			if fails(t, err, nil, name); errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
				t.Errorf("%s cut at %d passes for an end: %v", name, i, err)
			}
			changed := []byte(data)
			changed[i] ^= 0x10
			if got, err := unpack(t, name, string(changed), 0); err == nil && got != content {
				t.Errorf("%s: a change of byte %d gives other content", name, i)
			}
		}
	}
}

func TestLimit(t *testing.T) {
	for _, name := range packedNames {
		data := packed(t, name, strings.Repeat("0", 1<<20))
		_, err := unpack(t, name, data, 1<<20)
		must(t, err)
		_, err = unpack(t, name, data, 1<<20-1)
		fails(t, err, store.ErrTooBig, name, "--max-unpacked")
	}

	o, err := store.Unpack(store.Bytes("a.zst", bytes.Repeat([]byte(packed(t, "a.zst", strings.Repeat("0", 4<<20))), 200)), 0)
	must(t, err)
	r, err := o.Open(t.Context(), 0)
	must(t, err)
	defer r.Close()
	_, err = io.Copy(io.Discard, r)
	fails(t, err, store.ErrTooBig)

	_, err = unpack(t, "a.zst", "\x28\xb5\x2f\xfd\x00\xa0\x01\x00\x00", 0)
	fails(t, err, nil, "window", "128 MiB")
}

func TestArchives(t *testing.T) {
	p := localPlace(t)
	p.put("good.zip", archive(t, "d/", "", "d/b_10.csv", "10", `d\b_9.csv`, "9", "__MACOSX/d/b.csv", "no", "d/.DS_Store", "no",
		"../up.csv", "up", "z.csv.gz", packed(t, "z.gz", "z"), "m\x81de.csv", "dos"))
	finds(t, p.at("good.zip"), "up=up b_9=9 b_10=10 müde=dos z=z")

	// patched changes four bytes of the last entry in the archive's directory.
	patched := func(data string, at int, value uint32) string {
		changed := []byte(data)
		binary.LittleEndian.PutUint32(changed[strings.LastIndex(data, "PK\x01\x02")+at:], value)
		return string(changed)
	}
	var many []string
	for i := range 10_001 {
		many = append(many, fmt.Sprint(i), "")
	}
	two := archive(t, "a.csv", "same", "b.csv", "same")
	for want, data := range map[string]string{
		"b.csv: it is encrypted":       patched(two, 8, 1),
		"number 9":                     patched(two, 8, 9<<16),
		"overlap":                      patched(two, 42, 0),
		"longer than the archive says": patched(two, 24, 2),
		"cut short":                    patched(two, 24, 9),
		"--max-unpacked":               patched(two, 24, 1<<30),
		"within an archive":            archive(t, "inner.zip", two),
		"limit of 10000":               archive(t, many...),
		"holds no files":               archive(t),
	} {
		p.put("bad.zip", data)
		_, err := found(t, p.at("bad.zip"))
		fails(t, err, nil, "bad.zip", want)
		must(t, p.Remove(t.Context(), "bad.zip"))
	}
	_, err := unpack(t, "two.zip", two, 0)
	fails(t, err, nil, "2 files")
}

func TestZip64(t *testing.T) {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	_, err := w.CreateRaw(&zip.FileHeader{Name: "a.csv", Method: zip.Deflate, UncompressedSize64: 5 << 30})
	must(t, errors.Join(err, w.Close()))
	o, err := store.Unpack(store.Bytes("a.zip", out.Bytes()), 6<<30)
	if must(t, err); o.Size() != 5<<30 {
		t.Errorf("got %d bytes", o.Size())
	}
}

func FuzzUnpack(f *testing.F) {
	for i, name := range packedNames {
		f.Add(uint8(i), packed(f, name, "a,b\n1,2\n"))
	}
	f.Fuzz(func(t *testing.T, kind uint8, data string) {
		if got, _ := unpack(t, packedNames[kind%3], data, 1<<16); len(got) > 1<<16 {
			t.Errorf("got %d bytes", len(got))
		}
	})
}
