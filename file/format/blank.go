package format

import (
	"context"
	"io"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
)

// Blank returns the table of files without rows, in a format that has no header.
func Blank(name string) Table {
	return blank{&catalog.Table{Name: catalog.Name{Name: name}, Blank: true}}
}

type blank struct{ described *catalog.Table }

func (b blank) Describe() *catalog.Table { return b.described }

func (blank) Settle(_ context.Context, wanted []batch.Field, _ int) (profiles []*catalog.Profile, _ error) {
	for range wanted {
		profiles = append(profiles, &catalog.Profile{Type: catalog.Type{Kind: catalog.Text}})
	}
	return profiles, nil
}

func (b blank) Read(context.Context, endpoint.ReadRequest) (endpoint.Reader, error) { return b, nil }
func (blank) Next() (*batch.Batch, error)                                           { return nil, io.EOF }
func (blank) Close() error                                                          { return nil }
