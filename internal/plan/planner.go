package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/cast"
	"github.com/decantdb/decant/internal/pgloader"
	"github.com/decantdb/decant/job"
)

// Inputs are what a plan is made from.
type Inputs struct {
	Job       *job.Copy
	Casts     []*cast.Rule
	Selection *Selection
	Source    *catalog.Catalog
	// Dialect is the target's. One that has none has only a Typing, and is planned for by an Exporter.
	Dialect endpoint.Dialect
	Typing  endpoint.Typing
	// Archive means that such a target keeps the source's structure.
	Archive bool
	// Run makes the names under which tables are staged differ from those of any other run.
	Run string
	// Scripted means that the rows become statements in files.
	Scripted bool
	// Schema is the target's default schema.
	Schema string
	Zone   Zone
}

// A Planner makes one plan, in three steps with the caller's work between them:
// inspect the target's Schemas for Begin, then answer its Questions for Finish.
type Planner struct {
	Inputs
	traits endpoint.Traits
	// like means that the two sides understand each other's native text.
	like bool
	// habits are pgloader's with this source, if the job follows them.
	habits *pgloader.Source
	// renamedSchemas holds the names that --alter gives to the source's.
	renamedSchemas map[string]string
	existing       *catalog.Catalog
	// replacing is set if any table is replaced.
	replacing *replacement
	// single is the one source schema that moves to the target's default, if there is just one.
	single *string
	// folded are the partitioned tables whose partitions the target already has in its own way.
	folded map[catalog.Name]bool
	// standing are the source tables, partitions too, whose target tables the copy does not make.
	standing map[catalog.Name]bool
	tables   []*table
	bySource map[catalog.Name]*table
	names    *namer
	// sequences holds the target's names for the source's.
	sequences map[catalog.Name]catalog.Name
	questions []Question
	design    *catalog.Catalog
	plan      *Plan
}

// A table is a source table and what becomes of it.
type table struct {
	src, dst *catalog.Table
	// origin is the name by which rules know it.
	origin  catalog.Name
	altered alteration
	// parts hold its rows in the source.
	parts   []*catalog.Table
	columns []*column
	byName  map[string]*column
	mode    Mode
	// old is the target's table that dst replaces.
	old *catalog.Table
	// key matches its rows with the target's.
	key []*column
	// out is its part of the plan.
	out *Table
}

// A column is a source column and what becomes of it.
type column struct {
	table    *table
	src, dst *catalog.Column
	rule     *cast.Rule
	// field is what a mapping says of it, if anything. fileID is the column with the text of its GridFSID, which is no field itself.
	field  *job.Field
	fileID *column
	// child plans the table that it embeds, if any.
	child *child
	// habit is what pgloader would make of it, and yields the kind of type that the transform of a default cast is for.
	habit   pgloader.Choice
	yields  catalog.Kind
	profile *catalog.Profile
	// settled is its type as its values confirm it, and wanted the type to ask the dialect for.
	settled, wanted catalog.Type
	// collation is the source's collation that the target's should follow.
	collation catalog.Collation
	// identity is the source's, or one that stands in for a sequence.
	identity *catalog.Identity
	mapping  endpoint.Mapping
	// why holds the reasons for a type that the mapping alone would not have given.
	why []string
	// rounded means that its transform is the rounding of seconds that the conventions bring.
	rounded bool
	// kept means that an upsert does not overwrite it.
	kept bool
}

// New starts a plan.
func New(in Inputs) (*Planner, error) { return start(in, nil) }

func start(in Inputs, folded map[catalog.Name]bool) (*Planner, error) {
	if in.Dialect != nil {
		in.Typing = in.Dialect
	}
	p := &Planner{
		Inputs: in, folded: folded, names: newNamer(in.Typing), traits: in.Typing.Traits(), like: in.Source.Engine.Family == in.Typing.Engine().Family,
		bySource: map[catalog.Name]*table{}, sequences: map[catalog.Name]catalog.Name{}, renamedSchemas: map[string]string{},
		design: &catalog.Catalog{Engine: in.Typing.Engine()},
		plan: &Plan{
			Source: Side{Engine: in.Source.Engine}, Target: Side{Engine: in.Typing.Engine()},
			TimeZone: in.Zone.Name, Session: in.Typing.Traits().Session, Client: dialect.ClientOf(in.Typing),
			NotCarried: append([]Note{}, in.Selection.Omitted...), Differences: []Note{}, Caveats: append([]string{}, in.Selection.Caveats...),
		},
	}
	if err := cmp.Or(p.adoptConventions(), p.checkSilence(), p.checkDocuments()); err != nil {
		return nil, err
	}
	if in.Job.Only != job.OnlyData {
		p.plan.Caveats = append(p.plan.Caveats, in.Source.Unlisted...)
	}
	p.gather()
	if err := cmp.Or(p.alter(), p.checkDecodings()); err != nil {
		return nil, err
	}
	if in.Job.TargetTable != "" && len(p.tables) > 1 {
		return nil, job.Usagef("--target-table names one table, but %d are to be copied: choose one with --table, or use --rename", len(p.tables))
	}
	if in.Job.Bulk.Hints() != nil && !p.traits.BulkHints {
		return nil, job.Usagef("--bulk is for SQL Server's bulk copy, and the target is %s", p.design.Engine.Name)
	}
	if in.Job.Bulk.FillNulls {
		p.plan.Caveats = append(p.plan.Caveats, "By --bulk no-keep-nulls, a NULL becomes its column's default, and verify finds such rows different.")
	}
	if in.Job.Bulk.SkipConstraints {
		p.plan.Caveats = append(p.plan.Caveats, "By --bulk no-check-constraints, the checks and foreign keys of existing tables are not enforced, and the server trusts them no more.")
	}
	if err := p.placeSchemas(); err != nil {
		return nil, err
	}
	for _, t := range p.tables {
		if err := cmp.Or(p.attachFields(t), p.renameInOrder(t)); err != nil {
			return nil, err
		}
	}
	return p, p.nameTables()
}

// Targets names the tables that the plan is about, but for the case in which the target may already have them.
func (p *Planner) Targets() (names []catalog.Name) {
	for _, t := range p.tables {
		names = append(names, t.dst.Name)
	}
	return names
}

// created returns the tables that the copy makes, and filled those that it loads as they stand.
func (p *Planner) created() []*table {
	return slices.DeleteFunc(slices.Clone(p.tables), func(t *table) bool { return !t.mode.New() })
}

func (p *Planner) filled() []*table {
	return slices.DeleteFunc(slices.Clone(p.tables), func(t *table) bool { return t.mode.New() || t.mode == skip })
}

// gather lists the tables. Where partitions cannot be tables of their own, their rows go to their root.
func (p *Planner) gather() {
	sources := map[catalog.Name]*catalog.Table{}
	for _, src := range p.Source.Tables {
		sources[src.Name] = src
	}
	var rootOf func(src *catalog.Table) *catalog.Table
	rootOf = func(src *catalog.Table) *catalog.Table {
		if src.Bound == "" || sources[src.Parents[0]] == nil {
			return src
		}
		if root := rootOf(sources[src.Parents[0]]); !p.keepsPartitions(root) {
			return root
		}
		return src
	}
	for _, src := range p.Source.Tables {
		if rootOf(src) != src {
			continue
		}
		t := &table{src: src, origin: p.originOf(src.Name), dst: &catalog.Table{}, mode: Create, out: &Table{}, byName: map[string]*column{}}
		for _, c := range src.Columns {
			col := &column{table: t, src: c, dst: &catalog.Column{}, settled: c.Type, wanted: c.Type, collation: c.Collation, identity: c.Identity}
			if c.Field != nil && p.documents() {
				col.dst.Path = c.Field.Path
			}
			t.columns, t.byName[c.Name] = append(t.columns, col), col
		}
		p.tables, p.bySource[src.Name] = append(p.tables, t), t
	}
	for _, src := range p.Source.Tables {
		if t := p.bySource[rootOf(src).Name]; !src.Hollow {
			t.parts = append(t.parts, src)
		}
	}
}

// placeSchemas decides whether the source's schemas keep their names.
func (p *Planner) placeSchemas() error {
	var schemas []string
	for _, t := range p.tables {
		if !slices.Contains(p.Selection.Queries, t.src.Name) {
			schemas = append(schemas, t.origin.Schema)
		}
	}
	if slices.Sort(schemas); schemas == nil {
		schemas = []string{p.Source.Schema}
	}
	schemas = slices.Compact(schemas)
	// Native text is tied to its schema's name, unless the catalog has just one and left it out.
	if len(schemas) == 1 && (!p.like || p.Source.Schema == schemas[0]) {
		p.single = &schemas[0]
	}
	switch {
	case !p.traits.Schemas && p.Job.TargetSchema != "":
		return job.Usagef("--target-schema does not apply: %s has no schemas", p.design.Engine.Name)
	case !p.traits.Schemas:
	case p.single == nil && p.like && p.Job.TargetSchema != "":
		return job.Usagef("--target-schema takes one source schema, but the source has several: choose one with --schema")
	case p.single != nil && p.schemaFor(*p.single) == "" && p.Job.Target != "" && p.Dialect != nil && !p.Scripted:
		return job.Usagef("%s, or give --target-schema", homeless(p.Dialect))
	case p.single != nil:
		p.design.Schema = p.schemaFor(*p.single)
	case !p.like && p.Job.TargetSchema == "" && len(p.renamedSchemas) == 0:
		p.plan.Caveats = append(p.plan.Caveats, fmt.Sprintf("The source's schemas keep their names in the target: %s. --target-schema puts all tables in one.", Some(schemas)))
	}
	return nil
}

// homeless says why a target has no default schema, and how it gets one.
func homeless(d endpoint.Dialect) string {
	if _, searches := d.(endpoint.Searcher); searches {
		return "no schema of the target's search path exists, or this user may use none: create it, or name another with --target-set search_path=NAME"
	}
	return "the target names no database or schema: add it to the URL"
}

func (p *Planner) schemaFor(source string) string {
	switch {
	case !p.traits.Schemas:
		return ""
	case p.renamedSchemas[source] != "":
		return p.renamedSchemas[source]
	case p.Source.Prepared:
		return cmp.Or(p.Job.TargetSchema, source, p.Schema)
	case p.habits != nil && source != "" && p.Job.TargetSchema == "":
		return p.legalSchema(p.given(source))
	case source == "", p.single != nil && source == *p.single, !p.like && p.Job.TargetSchema != "":
		return cmp.Or(p.Job.TargetSchema, p.Schema)
	case p.like:
		return source
	default:
		return p.legalSchema(p.spell(source, p.Source.FoldsTables))
	}
}

func (p *Planner) legalSchema(name string) string {
	return cmp.Or(p.Typing.Legal(catalog.KindSchema, name), p.Job.TargetSchema, p.Schema)
}

// Schemas lists the target schemas that the plan may put something in.
func (p *Planner) Schemas() (schemas []string) {
	for _, t := range p.tables {
		schemas = append(schemas, p.schemaOf(t))
	}
	for _, q := range p.Source.Sequences {
		schemas = append(schemas, p.schemaFor(q.Name.Schema))
	}
	for _, o := range p.Source.Objects {
		schemas = append(schemas, p.schemaFor(o.Name.Schema))
	}
	slices.Sort(schemas)
	return slices.Compact(schemas)
}

// Begin finds the tables that exist, refuses a job that may not touch them, and asks what only the data can tell.
func (p *Planner) Begin(existing *catalog.Catalog) ([]Question, error) {
	if folded := p.mustFold(existing); len(folded) > 0 {
		again, err := start(p.Inputs, folded)
		if err != nil {
			return nil, err
		}
		*p = *again
	}
	p.existing = existing
	p.requalify()
	if err := p.matchCasts(); err != nil {
		return nil, err
	}
	if err := p.matchExisting(); err != nil {
		return nil, err
	}
	if err := p.chooseKeys(); err != nil {
		return nil, err
	}
	p.promoteSequences()
	p.questions = p.ask()
	return p.questions, nil
}

// Finish completes the plan. answers holds a profile for each field of each Question, in order.
// Under Strict, a plan with a loss comes with a RefusedError.
func (p *Planner) Finish(answers [][]*catalog.Profile) (*Plan, error) {
	p.settle(answers)
	p.chooseTypes()
	if err := p.shapeDocuments(); err != nil {
		return nil, err
	}
	if err := p.designSchema(); err != nil {
		return nil, err
	}
	if err := p.designRefill(); err != nil {
		return nil, err
	}
	if p.Job.Omits(job.Statistics) {
		p.plan.Statements = slices.DeleteFunc(p.plan.Statements, func(s endpoint.Statement) bool { return s.Step == dialect.StepStatistics })
	}
	for _, t := range p.tables {
		if t.mode == skip {
			continue
		}
		if err := p.planLoader(t); err != nil {
			return nil, err
		}
		if err := p.load(t); err != nil {
			return nil, err
		}
		p.planRefusals(t)
		p.planSilence(t)
		p.plan.Tables = append(p.plan.Tables, t.out)
	}
	if p.extendPath(); p.Scripted {
		p.finishScripted()
	} else if err := p.checkAtomic(); err != nil {
		return nil, err
	}
	// The planner lives as long as the run, and this is most of its memory.
	for _, t := range p.tables {
		t.columns, t.byName, t.key = nil, nil, nil
	}
	return p.plan, p.checkStrict()
}

func (p *Planner) checkStrict() error {
	if losses := p.plan.Losses(); p.Job.Strict && len(losses) > 0 {
		return Refusef("--strict refuses this plan, and nothing was written. It would lose:\n  %s", strings.Join(losses, "\n  "))
	}
	return nil
}

func (p *Planner) settle(answers [][]*catalog.Profile) {
	for i, q := range p.questions {
		for j, c := range q.columns {
			c.profile, c.settled = answers[i][j], answers[i][j].Type
			p.settleHabit(c)
		}
	}
}

func note(t *table, kind catalog.ObjectKind, name, format string, args ...any) Note {
	n := Note{Kind: kind, Name: name, Reason: fmt.Sprintf(format, args...)}
	if t != nil {
		n.Table = t.src.Name.String()
	}
	return n
}

// omit lists an object as not carried. t may be nil.
func (p *Planner) omit(t *table, kind catalog.ObjectKind, name, definition, format string, args ...any) {
	n := note(t, kind, name, format, args...)
	n.Definition, n.Loss = definition, true
	p.plan.NotCarried = append(p.plan.NotCarried, n)
}

// differs lists an object that arrives with a difference. t may be nil.
func (p *Planner) differs(t *table, kind catalog.ObjectKind, name string, loss bool, format string, args ...any) {
	n := note(t, kind, name, format, args...)
	n.Loss = loss
	p.plan.Differences = append(p.plan.Differences, n)
}
