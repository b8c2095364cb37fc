package file

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/file/format"
	"github.com/decantdb/decant/file/pack"
	"github.com/decantdb/decant/file/store"
	"github.com/decantdb/decant/job"
)

// A source is files that anyone may have written.
type source struct {
	found   *store.Found
	engine  catalog.Engine
	tables  []format.Table
	caveats []string
	// companions are the files that tables have found beside their own.
	companions []store.Object
}

// sourceOf returns where a source lies, and whether that may be a package. A manifest stands for its folder.
func sourceOf(a endpoint.Address) (where string, folder bool) {
	if where = location(a); base(where) == pack.ManifestName && a.File.Format == "" {
		where, _ = store.Split(where)
	}
	return where, store.IsFolder(where) && a.File.Files == ""
}

// Manifest returns that of a source, or nil if it is no package of decant's. It does not look at the package's files.
func Manifest(ctx context.Context, source string, o job.FileOptions) (*pack.Manifest, error) {
	a, err := endpoint.ParseFileAddress(source, o)
	if where, folder := sourceOf(a); err == nil && a.IsData() && folder {
		return pack.ReadManifest(ctx, where)
	}
	return nil, err
}

func openSource(ctx context.Context, a endpoint.Address) (endpoint.Source, error) {
	where, folder := sourceOf(a)
	if folder {
		if s, err := pack.OpenSource(ctx, where, a.File); !errors.Is(err, pack.ErrNoPackage) {
			return s, err
		}
	}
	found, err := find(ctx, where, a.File)
	if err != nil {
		return nil, err
	}
	s, o := &source{found: found}, a.File
	if where == Standard {
		o.Format = cmp.Or(o.Format, "csv")
	}
	if err := s.open(ctx, s.groups(where, o), o); err != nil {
		_ = s.Close() // it has only read
		return nil, err
	}
	return s, nil
}

// groups says which files make a table. In a folder or an archive, those of no known format are left out.
func (s *source) groups(where string, o job.FileOptions) []store.Group {
	if o.Files != "" {
		return s.found.Groups
	}
	groups := withoutCompanions(s.found.Groups, o)
	if len(groups) > 1 || store.IsFolder(where) {
		wanted := format.Named(o.Format)
		matches := func(g store.Group) bool {
			f := format.Of(g.Parts[0].Base())
			return f != nil && (wanted == nil || f == wanted)
		}
		if slices.ContainsFunc(groups, matches) || wanted == nil {
			groups = slices.DeleteFunc(groups, func(g store.Group) bool {
				if !matches(g) {
					s.caveats = append(s.caveats, fmt.Sprintf("%s is left out, as its name is not that of a %s.", g.Parts[0].Name(), strings.TrimSpace(o.Format+" data file")))
				}
				return !matches(g)
			})
		}
	}
	// Spark and its kin write one table as a folder of numbered parts.
	if len(groups) > 0 && store.IsFolder(where) && !slices.ContainsFunc(groups, func(g store.Group) bool { return !strings.HasPrefix(g.Name, "part-") || g.Partitions != nil }) {
		name := base(where)
		whole := store.Group{Name: strings.TrimSuffix(name, filepath.Ext(name))}
		for _, g := range groups {
			whole.Parts = append(whole.Parts, g.Parts...)
		}
		return []store.Group{whole}
	}
	return groups
}

func (s *source) open(ctx context.Context, groups []store.Group, o job.FileOptions) error {
	if len(groups) == 0 {
		return fmt.Errorf("it has no data file, and no %s as a package would", pack.ManifestName)
	}
	origins := map[catalog.Name]string{}
	for _, g := range groups {
		f, err := formatOf(g, o)
		if err != nil {
			return err
		}
		tables, err := f.Open(ctx, g.Name, g.Parts, o)
		if s.tables = append(s.tables, tables...); err != nil {
			return err
		}
		files := slices.Clone(g.Parts)
		for _, t := range tables {
			if accompanied, ok := t.(format.Accompanied); ok {
				files = append(files, accompanied.Companions()...)
			}
		}
		var versions []string
		for _, file := range files {
			versions = append(versions, file.Name(), file.Version())
		}
		s.companions = append(s.companions, files[len(g.Parts):]...)
		for _, t := range tables {
			if err := addPartitions(t, g); err != nil {
				return err
			}
			described := t.Describe()
			if other, taken := origins[described.Name]; taken {
				return fmt.Errorf("%s and %s both have a table named %s: copy them one at a time, or as the parts of one table with a glob", other, g.Parts[0].Name(), described.Name)
			}
			described.Version, origins[described.Name] = strings.Join(versions, " "), g.Parts[0].Name()
		}
		if s.engine.Name == "" || s.engine.Name == f.Name {
			s.engine = f.Engine()
		} else {
			s.engine.Name = "files"
		}
	}
	return nil
}

func formatOf(g store.Group, o job.FileOptions) (*format.Format, error) {
	f, err := format.Choose(o.Format, g.Parts[0].Base(), false)
	if err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(g.Parts, func(part store.Object) bool { return format.Of(part.Base()) != f }); at >= 0 && o.Format == "" {
		return nil, fmt.Errorf("%s and %s would be parts of one table, but are not of one format: narrow the pattern, or give --format", g.Parts[0].Name(), g.Parts[at].Name())
	}
	return f, f.Allow(o, false, "--max-unpacked", "--files", "--first-file")
}

func (s *source) Relations(_ context.Context, schemas []string) ([]endpoint.Relation, error) {
	if len(schemas) > 0 {
		return nil, errors.New("a file has no schemas: leave out --schema, or give --target-schema for the target's")
	}
	return format.Relations(s.tables), nil
}

func (s *source) Snapshot(ctx context.Context, o endpoint.SnapshotOptions) (endpoint.Snapshot, error) {
	if err := format.Survey(ctx, s.tables, o); err != nil {
		return nil, err
	}
	return format.NewSnapshot(catalog.Catalog{Engine: s.engine}, s.tables, o, s.caveats...), nil
}

// Identity lists the files, so that none of them becomes the target.
func (s *source) Identity() (names []string) {
	files := slices.Clone(s.companions)
	for _, g := range s.found.Groups {
		files = append(files, g.Parts...)
	}
	for _, file := range files {
		name := file.Name()
		if whole, err := filepath.Abs(name); err == nil && !strings.Contains(name, "://") {
			name = whole
		}
		names = append(names, name)
	}
	return names
}

func (s *source) Close() error {
	var faults []error
	for _, t := range s.tables {
		if closer, ok := t.(io.Closer); ok {
			faults = append(faults, closer.Close())
		}
	}
	return errors.Join(append(faults, s.found.Close())...)
}
