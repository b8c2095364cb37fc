package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/expr"
	"github.com/decantdb/decant/internal/convert"
	"github.com/decantdb/decant/internal/transform"
	"github.com/decantdb/decant/job"
)

// spec says how a column's values are converted.
func (p *Planner) spec(c *column) convert.Spec {
	s := convert.Spec{Source: c.src.Name, Target: c.dst.Name, Read: c.readType(), Write: c.dst.Type, Transforms: c.transforms(), NotNull: c.required(), Rule: c.ruleText()}
	if s.Transforms != nil {
		s.Conventions = p.Job.Conventions
	}
	if s.PartlyZero = c.habit.PartlyZero; p.Job.OnError == job.Reject {
		p.traceOrigin(c, &s)
	}
	if s.Write.Alters&catalog.Empties != 0 {
		s.Filled = s.Transforms == nil && (c.profile != nil && c.profile.Filled || c.src.Type.Offsets)
		s.NotNull = s.NotNull || c.table.src != nil && c.table.mode.New() && c.inPrimaryKey() && !p.Job.Omits(job.Keys)
	}
	keepOffsets(&s)
	if s.Write.Kind == catalog.Dynamic && s.Read.Kind != catalog.Dynamic {
		// A column without a type takes values in the form that the engine would have chosen for them.
		s.Write = p.widest(c.settled)
		s.Write.Coerces = c.dst.Type.Coerces
	}
	if p.Source.Prepared && c.src.Type.Kind == catalog.Dynamic && (s.Write.Cells || c.src.Field != nil && p.documents()) {
		// Each cell goes on as it came, as it would have from a like engine.
		s.Write = catalog.Type{Kind: catalog.Dynamic, Coerces: s.Write.Coerces}
	}
	if p.asInput(c, &s); s.Read.Kind == catalog.Text && s.Write.Kind == catalog.Bytes && s.Transforms == nil && !s.Input {
		s.Read = catalog.Type{Kind: catalog.Bytes}
	}
	if p.Zone.Name != "" && p.needsZone(c, &s) {
		s.Zone = p.Zone.Name
	}
	// Of two keys that were cut to one, a row would take the place of the other without a word.
	if c.matched() && !c.cast() && slices.Contains(s.Implied(), convert.CutSeconds) {
		s.Write.Alters, s.Uncut = s.Write.Alters&^catalog.FineSeconds, true
	}
	return s
}

// required reports whether a NULL makes a bad row. In a key it would match nothing, and be added again by each run.
func (c *column) required() bool { return c.dst.NotNull || c.matched() }

// matched reports whether the column is in the key by which rows find those of the target.
func (c *column) matched() bool {
	return job.IfExists(c.table.mode).Keyed() && slices.Contains(c.table.key, c)
}

// widest returns the target's own choice for a type.
func (p *Planner) widest(t catalog.Type) catalog.Type {
	t.Native = ""
	return p.Typing.MapColumns([]endpoint.ColumnRequest{{Column: &catalog.Column{Type: t}}}, nil)[0].Type
}

// load describes how a table's rows travel.
func (p *Planner) load(t *table) error {
	out := t.out
	out.Source, out.Target, out.Mode, out.Into, out.Load.Name = t.src.Name, t.dst.Name, t.mode, writable(t.dst), t.src.Name
	if out.Bulk = p.Job.Bulk; t.mode.New() {
		out.Into.NoRollback = p.like && t.src.NoRollback
	}
	if p.choosesTypes(t) {
		out.Load.TextType, out.Load.BytesType = p.widest(catalog.Type{Kind: catalog.Text}).Native, p.widest(catalog.Type{Kind: catalog.Bytes}).Native
	}
	if p.replacing != nil {
		out.Into.Name.Name = p.replacing.staged(catalog.KindTable, out.Target, out.Target.Name)
	}
	for _, part := range t.parts {
		out.Rows, out.Bytes = out.Rows+part.Rows, out.Bytes+part.Bytes
		if p.Job.Only != job.OnlySchema {
			out.Parts = append(out.Parts, part.Name)
		}
	}
	out.Unsized = out.Rows <= 0 && out.Bytes == 0 && (t.src.View || p.Selection.optionsOf(t.src.Name).Query != "")
	loaded := p.loaded(t)
	out.Whole = out.Whole || p.numbersLines(t)
	if t.src.Blank && len(t.columns) == 0 && (t.mode.New() || p.Dialect == nil) {
		return Refusef("the file of table %s has no rows, so its columns are unknown; nothing was written. Leave it out, or load it into an existing table with --if-exists append or truncate", t.src.Name)
	} else if len(loaded) == 0 && p.like && out.Bytes == 0 {
		out.Parts = nil
	} else if len(loaded) == 0 && len(out.Parts) > 0 {
		return Refusef("table %s has no column whose values can be copied: leave it out with --exclude", t.src.Name)
	}
	specs := map[*column]*convert.Spec{}
	for i, kind := range p.verbatim(loaded) {
		c := loaded[i]
		s := p.spec(c)
		if s.Verbatim = p.unchanged(c) && !slices.Contains(s.Implied(), convert.LongNumbers); s.Verbatim {
			if s.Read = c.src.Type; kind != "" {
				s.Read = catalog.Type{Kind: kind}
			}
			s.Write = s.Read
		}
		if err := p.checkZone(c, &s); err != nil {
			return err
		}
		_, relaxes := p.Dialect.(endpoint.Relaxer)
		if key := t.dst.PrimaryKey(); relaxes && s.NotNull && t.mode.New() && slices.ContainsFunc(s.Implied(), makesNull) {
			s.Relax = (key == nil || !slices.Contains(key.Columns(), s.Target)) && !c.matched()
		}
		specs[c], out.Load.Columns = &s, append(out.Load.Columns, &s)
	}
	if p.keepsRowIDs(t) {
		cells := catalog.Type{Kind: catalog.Dynamic}
		out.Load.Columns = append(out.Load.Columns, &convert.Spec{Source: t.src.RowID, Target: t.src.RowID, Read: cells, Write: cells, Verbatim: true})
	}
	for _, c := range t.key {
		out.Key = append(out.Key, slices.Index(loaded, c))
	}
	if slices.Contains(out.Key, -1) {
		out.Key = nil
	}
	if out.Load.Key = out.Key; out.Key == nil {
		out.Load.Key = keyOf(t, loaded)
	}
	out.Reload = p.reload(t, loaded)
	if out.Generated, out.Computed = p.generated(t); len(out.Parts) == 0 || !t.mode.Exclusive() {
		out.Computed = nil
	}
	for _, c := range t.columns {
		line := &Column{Source: c.src.Name, SourceType: c.src.Type.Native, Target: strings.Join(c.dst.Place(), "."), TargetType: c.dst.Type.Native}
		if c.dst.Unstored {
			line.TargetType = "not stored"
		}
		if specs[c] != nil {
			line.Conversions = p.conversions(c, specs[c])
		}
		out.Columns = append(out.Columns, line)
	}
	return cmp.Or(p.noteReads(t), p.loadChildren(t))
}

func makesNull(conversion string) bool {
	return conversion == convert.ZeroDate || conversion == convert.Empty
}

// numbersLines reports whether the target numbers the rows of a file, which pgloader has it do in their order.
func (p *Planner) numbersLines(t *table) bool {
	if p.Job.Conventions != job.Pgloader || t.src.Version == "" {
		return false
	}
	return slices.ContainsFunc(t.dst.Columns, func(stored *catalog.Column) bool {
		_, counted := expr.SequenceOf(stored.Default)
		return (counted || stored.Identity != nil) && !slices.ContainsFunc(t.columns, func(c *column) bool { return c.dst == stored })
	})
}

// writable returns what a writer needs to know of a table.
func writable(t *catalog.Table) *catalog.Table {
	out := &catalog.Table{Name: t.Name, Hollow: t.Hollow, NoRollback: t.NoRollback, HasFiles: t.HasFiles, Referrers: t.Referrers}
	for _, c := range t.Columns {
		column := &catalog.Column{Name: c.Name, Type: c.Type, Collation: c.Collation, NotNull: c.NotNull, Path: c.Path, File: c.File, Unstored: c.Unstored}
		if c.Generated != nil {
			column.Generated = &catalog.Expr{SQL: c.Generated.SQL}
		}
		out.Columns = append(out.Columns, column)
	}
	return out
}

// keepsRowIDs reports whether rows keep the engine's own numbers, by which a full-text index may know them.
func (p *Planner) keepsRowIDs(t *table) bool {
	return p.like && t.src.RowID != "" && t.mode.Exclusive() && (t.mode.New() || t.dst.RowID == t.src.RowID) &&
		!slices.ContainsFunc(t.columns, func(c *column) bool { return c.cast() || strings.EqualFold(c.dst.Name, t.src.RowID) })
}

// loaded returns the columns whose values the target does not make itself.
func (p *Planner) loaded(t *table) []*column {
	return slices.DeleteFunc(slices.Clone(t.columns), func(c *column) bool { return c.dst.Generated != nil || p.renumbered(c) })
}

func (p *Planner) verbatim(columns []*column) []catalog.Kind {
	if !p.like {
		return make([]catalog.Kind, len(columns))
	}
	sources := make([]*catalog.Column, len(columns))
	for i, c := range columns {
		sources[i] = c.src
	}
	// An error must be able to show its row's key, so a column that may refuse a NULL is not relayed either.
	valued := p.Job.OnError == job.Reject || p.Source.Archived || p.Scripted || len(columns) > 0 && (columns[0].table.src.Once || p.mapped(columns[0].table))
	kinds := p.Typing.Verbatim(sources, !valued && !slices.ContainsFunc(columns, func(c *column) bool {
		return !p.unchanged(c) || c.required() && !c.src.NotNull
	}))
	// Files hold values, not the forms in which an engine stores them.
	for i, kind := range kinds {
		if spelled := kind == catalog.Text && sources[i].Type.Offsets; valued && kind != catalog.Dynamic && !spelled || (p.Source.Archived || p.Scripted) && p.documents() {
			kinds[i] = ""
		}
	}
	return kinds
}

// keyOf picks the columns that tell people which row is meant: a key, or else the first few.
func keyOf(t *table, loaded []*column) (positions []int) {
	var names []string
	for _, x := range t.src.Indexes {
		if x.Unique && x.Columns() != nil && (x.Primary || names == nil) {
			names = x.Columns()
		}
	}
	for i, c := range loaded {
		if slices.Contains(names, c.src.Name) {
			positions = append(positions, i)
		}
	}
	if positions == nil {
		positions = []int{0, 1, 2}[:min(3, len(loaded))]
	}
	return positions
}

func (p *Planner) conversions(c *column, s *convert.Spec) (list []Conversion) {
	details := slices.Clone(c.why)
	var notation []string
	if c.profile != nil && c.profile.Note != "" {
		notation = append(notation, c.profile.Note)
	}
	if encoding := p.encodingOf(c); encoding != "" && s.Read.Kind == catalog.Text {
		notation = append(notation, "its stored bytes are read as "+encoding)
	}
	switch {
	case c.mapping.Note == "":
	case p.Dialect == nil:
		notation = append(notation, c.mapping.Note)
	default:
		details = append(details, c.mapping.Note)
	}
	if notation != nil {
		list = append(list, Conversion{Name: convert.Notation, Detail: strings.Join(notation, "; ")})
	}
	from, to := c.src.Type, c.dst.Type
	if from.Untyped {
		from = c.settled
	}
	switch {
	case s.Zone != "":
		list = append(list, zoneConversion(s))
	case s.Verbatim || s.Input || p.Source.Prepared || !c.cast() && p.choosesTypes(c.table):
	case from.Kind == catalog.Instant && to.Kind == catalog.Timestamp, from.Kind == catalog.Timestamp && to.Kind == catalog.Instant:
		details = append(details, "wall-clock times are taken to be in UTC")
	case from.Kind != to.Kind || to.Binary && !from.Binary:
		details = append(details, "values become "+to.String())
	}
	unchecked := s.Write.Rounds && !p.unchanged(c)
	if unchecked {
		details = append(details, "the target may round or cut values to fit "+c.dst.Type.String()+", and decant cannot check that")
	}
	if len(details) > 0 {
		list = append(list, Conversion{Name: convert.Retype, Detail: strings.Join(details, "; "), Loss: unchecked})
	}
	for _, name := range s.Implied() {
		conversion := Conversion{Name: name, Detail: impliedDetails[name], Loss: slices.Contains(impliedLosses, name)}
		if name == convert.ZeroDate && s.PartlyZero {
			conversion.Detail += ", as do those with a zero month or day"
		}
		if makesNull(name) && s.Relax {
			conversion.Detail += "; if there is one, the column takes NULLs"
		}
		list = append(list, conversion)
	}
	for _, name := range s.Transforms {
		loss := transform.Coarsens(name) && (s.Read.Nanos() || !s.Read.Timed())
		list = append(list, Conversion{Name: name, Detail: convert.Using(name, s.Conventions).Does, Loss: loss})
	}
	return slices.Concat(list, p.offsetConversions(c, s), inputConversions(s))
}

var impliedLosses = []string{convert.ZeroDate, convert.LongNumbers, convert.CutSeconds, convert.NullDocument, convert.Empty}

var impliedDetails = map[string]string{
	convert.CutSeconds:   "what is finer than a millisecond is cut off; --cast to text keeps it",
	convert.Infinity:     "infinities become the first and the last date that the target has",
	convert.NullDocument: "a document that is only null becomes NULL",
	convert.Empty:        "empty values become NULL",
	convert.ZeroDate:     "zero dates become NULL",
	convert.Padding:      "the spaces that pad fixed-length text are cut",
	convert.LongNumbers:  "documents with a number of over 15 digits may come back with other last digits, as the server parses them anew; --cast to text keeps them",
	convert.NegativeZero: "the float -0 becomes 0",
}
