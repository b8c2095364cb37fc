package plan

import (
	"slices"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/internal/convert"
	"github.com/decantdb/decant/job"
)

// A Reload is what a later copy of a table's rejected rows must be told, so that it writes them as this one would have.
type Reload struct {
	// Key and Updated are its --key and --update-columns, by the target's names; none where the default will do.
	Key     []string `json:"key,omitempty"`
	Updated []string `json:"updated,omitempty"`
	// LateTriggers means that the table gets triggers once its rows are in.
	LateTriggers bool `json:"lateTriggers,omitempty"`
}

func (p *Planner) reload(t *table, loaded []*column) (r Reload) {
	if p.Job.OnError != job.Reject {
		return r
	}
	r.LateTriggers = t.mode.New() && slices.ContainsFunc(p.design.Objects, func(o *catalog.Object) bool {
		return o.Kind == catalog.KindTrigger && o.On != nil && o.On.Name == t.src.Name
	})
	if !job.IfExists(t.mode).Keyed() {
		return r
	}
	// A reject file has no primary key to fall back on.
	usual := p.keyed(t, t.dst.PrimaryKey(), func(c *column) string { return c.dst.Name })
	if usual == nil {
		usual = p.identifying(t)
	}
	if !slices.Equal(t.key, usual) {
		r.Key = t.keyNames()
	}
	if slices.ContainsFunc(loaded, func(c *column) bool { return c.kept }) {
		for _, c := range loaded {
			if !c.kept {
				r.Updated = append(r.Updated, c.dst.Name)
			}
		}
		if r.Updated == nil {
			r.Updated = t.keyNames()
		}
	}
	return r
}

// traceOrigin adds what has been done to a column's values before they are converted, which a reload must know of.
func (p *Planner) traceOrigin(c *column, s *convert.Spec) {
	if c.table.src != nil {
		s.Follows = p.Selection.changesOf(c.table.src).Follows[c.src.Name]
	}
	if c.profile == nil {
		return
	}
	s.Notation, s.Cleanup = c.profile.Notation, c.profile.Cleanup
	// An empty text in a reject file is quoted, and so no NULL.
	if null := p.Job.SourceFile.Null; null != nil && *null != "" && c.src.Type.Untyped && !s.Cleanup.IsNull([]byte(*null)) {
		s.Cleanup.NullIf = append(slices.Clip(s.Cleanup.NullIf), *null)
	}
}
