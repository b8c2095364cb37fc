package xlsx

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/xuri/excelize/v2"
)

// A frame is a workbook without its rows, kept by excelize: the list of sheets and the styles.
type frame struct {
	*excelize.File
	// blank means that it has only the sheet which every new workbook starts with.
	blank  bool
	styles map[string]int
}

func newFrame() *frame {
	return &frame{File: excelize.NewFile(), blank: true, styles: map[string]int{}}
}

// frameParts are those of an old workbook that change when it gains sheets and styles.
var frameParts = []string{"[content_types].xml", "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml"}

// frameOf keeps all other parts from excelize, which would hold them in memory.
func frameOf(b *book, a *archive) (*frame, error) {
	if b.strict || !slices.Contains(frameParts, b.workbookPart) || !slices.Contains(frameParts, b.stylesPart) {
		return nil, errors.New("decant cannot append to this kind of workbook: save it as an ordinary Excel workbook first")
	}
	var packed bytes.Buffer
	out := zip.NewWriter(&packed)
	for _, name := range append([]string{"_rels/.rels"}, frameParts...) {
		if err := a.decode(name, &struct{}{}); err != nil {
			return nil, err
		}
		if err := out.Copy(a.parts[name]); err != nil {
			return nil, err
		}
	}
	if err := out.Close(); err != nil {
		return nil, err
	}
	f, err := excelize.OpenReader(&packed)
	return &frame{File: f, styles: map[string]int{}}, err
}

// addSheet returns the part in which the sheet's XML is expected.
func (f *frame) addSheet(name string) (part string, err error) {
	if f.blank {
		f.blank, err = false, f.SetSheetName(f.GetSheetName(0), name)
	} else {
		_, err = f.NewSheet(name)
	}
	for id, other := range f.GetSheetMap() {
		if other == name {
			part = fmt.Sprintf("xl/worksheets/sheet%d.xml", id)
		}
	}
	return part, err
}

// style returns the attribute that gives a cell a number format.
func (f *frame) style(format string) (string, error) {
	id, known := f.styles[format]
	if !known {
		var err error
		if id, err = f.NewStyle(&excelize.Style{CustomNumFmt: &format}); err != nil {
			return "", err
		}
		f.styles[format] = id
	}
	return styleAttribute(id), nil
}

func (f *frame) headerStyle() (string, error) {
	id, err := f.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	return styleAttribute(id), err
}

func styleAttribute(id int) string { return fmt.Sprintf(` s="%d"`, id) }

func (f *frame) parts() ([]*zip.File, error) {
	packed, err := f.WriteToBuffer()
	if err != nil {
		return nil, err
	}
	r, err := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
	if err != nil {
		return nil, err
	}
	return r.File, nil
}
