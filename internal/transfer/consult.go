package transfer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/convert"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/job"
)

// By pgloader's conventions the target decides where a table is, and what a text stands for. A comparison asks that too.

// A consultant is the target, on connections that no load holds. It is opened when it is first asked.
type consultant struct {
	mu     sync.Mutex
	target endpoint.Target
}

func (r *run) consult(ctx context.Context) (_ endpoint.Target, err error) {
	c := &r.consultant
	c.mu.Lock()
	defer c.mu.Unlock()
	if r.job.Target == "" {
		return nil, errors.New("the target cannot be asked within the caller's transaction")
	} else if c.target == nil {
		opened, err := r.targetAddress.OpenTarget(ctx)
		if err != nil {
			return nil, err
		}
		c.target = opened
	}
	return c.target, nil
}

// interpreted returns columns with the Interpreter that they need, if any. failed may be nil.
func (r *run) interpreted(ctx context.Context, columns *convert.Table, failed func(error)) *convert.Table {
	return r.interpretedIn(ctx, "", columns, failed)
}

// interpretedIn is interpreted for types that a catalog has named from its home schema.
func (r *run) interpretedIn(ctx context.Context, home string, columns *convert.Table, failed func(error)) *convert.Table {
	if !slices.ContainsFunc(columns.Columns, func(s *convert.Spec) bool { return s.InterpretAs != "" }) {
		return columns
	}
	with := *columns
	with.InputZone = r.inputZone()
	with.Interpreter = func(native string, texts []string) ([]endpoint.Interpretation, error) {
		answers, err := r.interpret(ctx, home, native, with.InputZone, texts)
		if err != nil && failed != nil {
			failed(err)
		}
		return answers, err
	}
	return &with
}

// respelled returns columns for a comparison with stored, in which the target says how it prints the texts that only it can read.
// Within a caller's transaction it cannot be asked.
func (r *run) respelled(ctx context.Context, columns *convert.Table, in endpoint.Snapshot, stored *catalog.Table, failed func(error)) *convert.Table {
	if r.inputs.Dialect == nil || !r.inputs.Dialect.Traits().Interprets || r.sink != nil || r.job.Target == "" {
		return r.interpreted(ctx, columns, failed)
	}
	with := *columns
	with.Columns = slices.Clone(columns.Columns)
	for i, s := range with.Columns {
		if c := stored.Column(s.Target); c != nil && s.InterpretAs == "" && s.SpelledFreely(c.Type) {
			with.Columns[i] = new(*s)
			with.Columns[i].InterpretAs = c.Type.Native
		}
	}
	return r.interpretedIn(ctx, in.Catalog().Schema, &with, failed)
}

// inputZone is that in which the target reads the times in a text; "" for its sessions' own.
func (r *run) inputZone() string {
	if r.job.Conventions != job.Pgloader || r.inputs.Zone.Unknown != nil && r.plan.TimeZone == "" {
		return ""
	}
	return cmp.Or(r.plan.TimeZone, "UTC")
}

func (r *run) interpret(ctx context.Context, home, native, zone string, texts []string) (answers []endpoint.Interpretation, err error) {
	target, err := r.consult(ctx)
	if interpreter, ok := target.(endpoint.Interpreter); ok {
		answers, err = interpreter.Interpret(ctx, home, native, zone, texts)
	} else if err == nil {
		err = errors.ErrUnsupported
	}
	if err != nil {
		return nil, fmt.Errorf("target: read text as %s: %w", native, err)
	}
	return answers, nil
}

// locate sets the default schema to the one in which the target's sessions find the job's table, and reports whether that is another.
func (r *run) locate(ctx context.Context) (moved bool, err error) {
	searcher, ok := r.inputs.Dialect.(endpoint.Searcher)
	if !ok || r.job.Conventions != job.Pgloader || r.job.TargetSchema != "" || r.session == nil && r.job.Target == "" {
		return false, nil
	}
	session, table := r.session, ""
	if session == nil {
		if session, err = r.consult(ctx); err != nil {
			return false, fmt.Errorf("target: %w", err)
		}
	}
	if r.job.Only == job.OnlyData {
		table = r.job.TargetTable
	}
	rows, err := session.Query(ctx, searcher.Search(table))
	if err != nil {
		return false, fmt.Errorf("target: follow its search path: %w", err)
	}
	moved, r.inputs.Schema = rows[0][0] != r.inputs.Schema, rows[0][0]
	return moved, nil
}

// relocate starts the planner anew if the hooks have made the schema or the table that the job is about.
func (r *run) relocate(ctx context.Context) error {
	moved, err := r.locate(ctx)
	if moved && r.planner != nil {
		if r.planner, err = plan.New(r.inputs); err == nil {
			r.stepper = r.planner
		}
	}
	return err
}
