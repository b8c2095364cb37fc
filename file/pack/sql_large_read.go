package pack

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/store"
)

// addLarge checks lists of large values, and gives the script what they name. find returns a file by its path in the package.
func (s *scriptReader) addLarge(ctx context.Context, lists []string, find func(context.Context, string) (store.Object, error)) error {
	if lists == nil {
		return nil
	}
	each := func(ctx context.Context, use func(endpoint.LargeValue, store.Object) error) error {
		for _, list := range lists {
			var failed error
			err := s.eachLargeRow(ctx, list, func(table int, row *largeRow) error {
				where, err := row.where(s.dialect)
				for _, column := range row.names() {
					v := row.Columns[column]
					if err != nil || v == nil {
						return errors.Join(err, errLargeList)
					} else if err := checkPath(v.File); err != nil {
						return err
					}
					name := path.Join(path.Dir(list), v.File)
					object, err := find(ctx, name)
					if err != nil {
						return err
					} else if object.Size() > endpoint.MaxRowBytes {
						return fmt.Errorf("%s is bigger than decant's limit of %d MiB for a row", name, endpoint.MaxRowBytes>>20)
					}
					if failed = use(endpoint.LargeValue{File: name, Table: table, Column: column, Where: where, Text: v.Type != largeBinary}, object); failed != nil {
						return failed
					}
				}
				return nil
			})
			if failed != nil {
				return failed
			} else if err != nil {
				return fmt.Errorf("%s: %w", list, err)
			}
		}
		return nil
	}
	s.Large = func(ctx context.Context, use func(endpoint.LargeValue) error) error {
		return each(ctx, func(v endpoint.LargeValue, object store.Object) error {
			// The row has the empty value already.
			if object.Size() == 0 {
				return nil
			}
			var err error
			if v.Content, err = readAll(ctx, object); err != nil {
				return fmt.Errorf("%s: %w", v.File, err)
			}
			return use(v)
		})
	}
	return each(ctx, func(v endpoint.LargeValue, object store.Object) error {
		s.Tables[v.Table].Bytes += object.Size()
		return ctx.Err()
	})
}

var errLargeList = errors.New("it is not a list of large values")

// eachLargeRow reads a list row by row, as it may have one for every row of a database.
func (s *scriptReader) eachLargeRow(ctx context.Context, list string, use func(table int, row *largeRow) error) error {
	file, err := s.objects[list].Open(ctx, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	d := json.NewDecoder(file)
	skip := func() error { return d.Decode(new(json.RawMessage)) }
	readTable := func() error {
		var name catalog.Name
		return members(d, func(member any) error {
			switch member {
			case "schema":
				return d.Decode(&name.Schema)
			case "table":
				return d.Decode(&name.Name)
			case "rows":
				table, err := s.tableLike(name)
				if err != nil {
					return err
				}
				return within(d, '[', func() error {
					var row largeRow
					if err := d.Decode(&row); err != nil {
						return err
					}
					return use(table, &row)
				})
			}
			return skip()
		})
	}
	return members(d, func(member any) error {
		if member != "tables" {
			return skip()
		}
		return within(d, '[', readTable)
	})
}

// within calls read until the array or object that comes next has ended.
func within(d *json.Decoder, opener json.Delim, read func() error) error {
	if token, err := d.Token(); err != nil || token != opener {
		return errLargeList
	}
	for d.More() {
		if err := read(); err != nil {
			return err
		}
	}
	if _, err := d.Token(); err != nil {
		return errLargeList
	}
	return nil
}

// members calls read with each name in an object, to read its value.
func members(d *json.Decoder, read func(name any) error) error {
	return within(d, '{', func() error {
		name, err := d.Token()
		if err != nil {
			return err
		}
		return read(name)
	})
}

// tableLike finds the one table that another file can mean, which may spell it in another case or with another schema.
func (s *scriptReader) tableLike(name catalog.Name) (int, error) {
	for _, like := range []func(catalog.Name) bool{
		func(n catalog.Name) bool { return n == name },
		func(n catalog.Name) bool {
			return strings.EqualFold(n.Schema, name.Schema) && strings.EqualFold(n.Name, name.Name)
		},
		func(n catalog.Name) bool { return n.Name == name.Name },
		func(n catalog.Name) bool { return strings.EqualFold(n.Name, name.Name) },
	} {
		matches := func(t *catalog.Table) bool { return like(t.Name) }
		if at := slices.IndexFunc(s.Tables, matches); at >= 0 && !slices.ContainsFunc(s.Tables[at+1:], matches) {
			return at, nil
		}
	}
	return 0, fmt.Errorf("it has rows of %s, which is not one of the package's tables", name)
}
