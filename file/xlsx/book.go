package xlsx

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/decantdb/decant/file/store"
)

// maxIndexPart limits the parts that are read whole: the list of sheets and the styles.
const maxIndexPart = 64 << 20

// A book is what a workbook says about its sheets. It is not changed once it has been read.
type book struct {
	file   store.Object
	limit  int64
	sheets []*sheet
	// tabs names all sheets, those of charts and macros too.
	tabs     []string
	date1904 bool
	// formats are the number formats, by style.
	formats []numberFormat
	// These name parts of the archive. The last two may be empty.
	workbookPart, stylesPart, stringsPart string
	strict                                bool
}

type sheet struct {
	book       *book
	name, part string
	hidden     bool
}

func (s *sheet) String() string { return fmt.Sprintf("%s, sheet %q", s.book.file.Name(), s.name) }

// An archive is a workbook's file, open.
type archive struct {
	*zip.Reader
	io.Closer
	parts map[string]*zip.File
}

// partKey evens out the spellings of a part's name.
func partKey(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

func (b *book) open(ctx context.Context) (*archive, error) {
	random, err := b.file.Random(ctx)
	if err != nil {
		return nil, err
	}
	a := &archive{Closer: random, parts: map[string]*zip.File{}}
	if a.Reader, err = zip.NewReader(random, random.Size()); err == nil || errors.Is(err, zip.ErrInsecurePath) {
		err = a.index(store.UnpackLimit(random.Size(), b.limit))
	} else if errors.Is(err, zip.ErrFormat) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = notWorkbook(random)
	}
	if err != nil {
		random.Close()
		return nil, store.Named(b.file.Name(), err)
	}
	return a, nil
}

// index can go by the stated sizes, as package zip fails a part that has more.
func (a *archive) index(limit int64) error {
	left := uint64(limit)
	for _, f := range a.File {
		if f.UncompressedSize64 > left {
			return fmt.Errorf("%w of %s; if that is right, raise --max-unpacked", store.ErrTooBig, humanize.IBytes(uint64(limit)))
		}
		left -= f.UncompressedSize64
		a.parts[partKey(f.Name)] = f
	}
	return nil
}

// notWorkbook says what a file that is no ZIP archive is instead.
func notWorkbook(file io.ReaderAt) error {
	start := make([]byte, 4)
	n, _ := file.ReadAt(start, 0) // a short file matches nothing
	switch {
	case n == 0:
		return errors.New("the file is empty")
	case bytes.Equal(start, []byte{0xD0, 0xCF, 0x11, 0xE0}):
		return errors.New("it is an Excel 97-2003 workbook (.xls) or has a password: save it as .xlsx, without a password")
	case bytes.HasPrefix(start, []byte("PK")):
		return errors.New("the workbook is cut short or damaged: get the file again")
	}
	return errors.New("it is not an XLSX workbook: if it is text, name its format with --format")
}

func (a *archive) part(name string) (io.ReadCloser, error) {
	f := a.parts[partKey(name)]
	if f == nil {
		return nil, fmt.Errorf("it is not a whole XLSX workbook: it lacks the part %s", name)
	}
	return f.Open()
}

// decode reads a whole part into v.
func (a *archive) decode(name string, v any) error {
	r, err := a.part(name)
	if err != nil {
		return err
	}
	defer r.Close()
	if a.parts[partKey(name)].UncompressedSize64 > maxIndexPart {
		return fmt.Errorf("its part %s is bigger than decant's limit of %d MiB", name, maxIndexPart>>20)
	}
	if err = xml.NewDecoder(r).Decode(v); err == nil {
		_, err = io.Copy(io.Discard, r) // for the checksum
	}
	if err != nil {
		return fmt.Errorf("its part %s is damaged: %w", name, err)
	}
	return nil
}

type relation struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

func relationsPart(of string) string {
	dir, name := path.Split(of)
	return dir + "_rels/" + name + ".rels"
}

// relations returns those of a part, with the full names of their targets.
func (a *archive) relations(of string) ([]relation, error) {
	var list struct{ Relationship []relation }
	err := a.decode(relationsPart(of), &list)
	for i, r := range list.Relationship {
		if !strings.HasPrefix(r.Target, "/") {
			r.Target = path.Join(path.Dir(of), r.Target)
		}
		list.Relationship[i].Target = partKey(r.Target)
	}
	return list.Relationship, err
}

// readBook reads the list of sheets and the styles. limit is job.FileOptions.MaxUnpacked.
func readBook(ctx context.Context, file store.Object, limit int64) (*book, error) {
	b := &book{file: file, limit: limit}
	a, err := b.open(ctx)
	if err != nil {
		return nil, err
	}
	defer a.Close()
	if err = b.readSheets(a); err == nil && b.stylesPart != "" {
		b.formats, err = readFormats(a, b.stylesPart)
	}
	if err != nil {
		return nil, store.Named(file.Name(), err)
	}
	return b, nil
}

func (b *book) readSheets(a *archive) error {
	relations, err := a.relations("")
	if err != nil {
		return err
	}
	for _, r := range relations {
		if path.Base(r.Type) == "officeDocument" {
			b.workbookPart, b.strict = r.Target, strings.Contains(r.Type, "purl.oclc.org")
		}
	}
	if path.Ext(b.workbookPart) != ".xml" {
		return errors.New("it is not an XLSX workbook: save it as one")
	}
	var workbook struct {
		XMLName    xml.Name `xml:"workbook"`
		Properties struct {
			Date1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			ID    string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	if err := a.decode(b.workbookPart, &workbook); err != nil {
		return err
	}
	if relations, err = a.relations(b.workbookPart); err != nil {
		return err
	}
	byID := map[string]relation{}
	for _, r := range relations {
		switch byID[r.ID] = r; path.Base(r.Type) {
		case "styles":
			b.stylesPart = r.Target
		case "sharedStrings":
			b.stringsPart = r.Target
		}
	}
	b.date1904 = workbook.Properties.Date1904
	for _, s := range workbook.Sheets {
		r, found := byID[s.ID]
		hidden := s.State == "hidden" || s.State == "veryHidden"
		if !found && !hidden {
			return fmt.Errorf("it is damaged: sheet %q has no part", s.Name)
		}
		if b.tabs = append(b.tabs, s.Name); path.Base(r.Type) == "worksheet" {
			b.sheets = append(b.sheets, &sheet{book: b, name: s.Name, part: r.Target, hidden: hidden})
		}
	}
	return nil
}

// sheet finds one as Excel does, whatever the case of its name.
func (b *book) sheet(name string) *sheet {
	for _, s := range b.sheets {
		if strings.EqualFold(s.name, name) {
			return s
		}
	}
	return nil
}
