package plan

import (
	"slices"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/job"
)

// DropsOthers starts the caveat that names what files lose beside the plan's tables.
const DropsOthers = "As --drop-others says, the target loses "

// An Exporter plans a copy into files that have types but no SQL. Its steps are a Planner's.
type Exporter struct{ *Planner }

// NewExporter starts a plan for inputs with a Typing.
func NewExporter(in Inputs) (*Exporter, error) {
	if in.Archive && in.Job.Only == job.OnlyData {
		bare := *in.Job
		bare.Without, in.Job = slices.DeleteFunc(slices.Clone(job.Parts), func(part job.Part) bool {
			return part == job.IdentityValues || (part == job.Keys || part == job.Counters) && !bare.Omits(part)
		}), &bare
	}
	if in.Archive && len(in.Source.Tables) > 0 {
		// One schema keeps its name, which the package's native text may rely on.
		in.Schema = in.Source.Tables[0].Name.Schema
	}
	p, err := New(in)
	if err == nil && in.Archive {
		p.plan.Caveats = append([]string{}, in.Selection.Caveats...)
	}
	return &Exporter{p}, err
}

// Begin asks what only the data can tell.
func (p *Exporter) Begin(*catalog.Catalog) ([]Question, error) {
	if err := p.matchCasts(); err != nil {
		return nil, err
	}
	if err := p.chooseKeys(); err != nil {
		return nil, err
	}
	p.questions = p.ask()
	return p.questions, nil
}

// Finish completes the plan, which has no statements.
func (p *Exporter) Finish(answers [][]*catalog.Profile) (*Plan, error) {
	p.settle(answers)
	p.chooseTypes()
	formats, _ := p.Job.TargetFile.FormatsByColumn() // the job is valid
	for _, t := range p.tables {
		for _, c := range t.columns {
			c.dst.NotNull = c.neverNull()
			if !p.Job.Omits(job.IdentityValues) || c.src.Identity == nil {
				p.zonedInFile(c, formats[len(t.dst.Columns)])
				t.dst.Columns = append(t.dst.Columns, c.dst)
			} else if c.dst.Identity = c.src.Identity; p.Archive {
				return nil, job.Usagef("a package keeps every column: give --without identity-values when it is imported")
			}
		}
		if err := p.load(t); err != nil {
			return nil, err
		}
		p.noteFormats(t, formats)
		t.out.NullRows = !slices.ContainsFunc(p.loaded(t), (*column).filled)
		p.plan.Tables = append(p.plan.Tables, t.out)
	}
	if p.Archive {
		p.plan.Archive = p.archive()
	}
	return p.plan, p.checkStrict()
}

// noteFormats lists the columns that --column-format may cut.
func (p *Exporter) noteFormats(t *table, formats map[int]string) {
	for at, c := range p.loaded(t) {
		if formats[at] != "" {
			p.differs(t, catalog.KindColumn, c.src.Name, c.dst.Type.Kind != catalog.Date, "it is written as %s, without what that does not show", formats[at])
		}
	}
}

// filled reports whether a column is known to have a value in every row.
func (c *column) filled() bool {
	return c.transforms() == nil && (c.src.NotNull || c.inPrimaryKey() && c.src.Type.Kind == catalog.Int || c.profile != nil && !c.profile.Nulls)
}

// neverNull reports whether a file can promise that the column has no NULL. A view or a domain may break its word, and a cast or a zero date may make one.
func (c *column) neverNull() bool {
	return c.src.NotNull && !c.src.FromType.NotNull && !c.table.src.View && c.rule == nil && !c.src.Type.Can(catalog.ZeroDates)
}

// CompareWith makes the plan of an export that of a comparison with what the files hold.
func (p *Plan) CompareWith(stored *catalog.Catalog, mode job.IfExists) {
	p.Comparison, p.NotCarried, p.Differences = true, []Note{}, []Note{}
	for _, t := range p.Tables {
		if mode == job.Append {
			t.Mode = Append
		}
		found := stored.Table(t.Target)
		if found == nil {
			t.Absent, t.Load.Columns = []string{"table " + t.Target.String()}, nil
		}
		for _, s := range t.Load.Columns {
			if found.Column(s.Target) == nil {
				t.Absent = append(t.Absent, "column "+s.Target)
			}
		}
		if t.Absent != nil {
			t.Load.Columns = nil
		}
	}
}

// Exported describes the tables of a plan for a Sink.
func (p *Plan) Exported() (tables []endpoint.ExportedTable) {
	for _, t := range p.Tables {
		fields := t.Load.WriteFields()
		for i, s := range t.Load.Columns {
			fields[i].NotNull = s.NotNull && !s.Relax
		}
		tables = append(tables, endpoint.ExportedTable{Table: t.Into, Fields: fields, Key: slices.Clone(t.Key), NullRows: t.NullRows})
	}
	return tables
}
