package transfer

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/cast"
	"github.com/decantdb/decant/internal/ledger"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/job"
)

// connect opens both sides.
func (r *run) connect(ctx context.Context) error {
	if err := r.parse(); err != nil {
		return err
	}
	if r.sourceAddress.SameFile(r.targetAddress) {
		return plan.Refusef("the source and the target are the same file, which cannot be written while it is read; nothing was written. Copy to another file")
	}
	if err := r.openSource(ctx); err != nil {
		return err
	}
	if r.targetAddress.IsData() {
		return r.openSink(ctx)
	}
	if r.job.Target != "" || r.options.Transaction != nil {
		if err := r.openTarget(ctx); err != nil {
			return err
		}
	}
	r.dialect = r.inputs.Dialect
	return nil
}

// parse finds all that is wrong with the job itself, before any connection is made.
func (r *run) parse() (err error) {
	in, lent := &r.inputs, r.options.Transaction != nil
	if in.Job = r.job; in.Run == "" && !r.dry {
		in.Run = ledger.Random()
	}
	if lent && (r.job.Target != "" || r.job.Resume || r.job.Verify || len(r.job.TargetSettings) > 0) {
		return job.Usagef("a copy within the caller's transaction takes no Target, TargetSettings, Resume or Verify")
	}
	if err = r.job.Validate(); err != nil {
		return err
	}
	if err = r.expandHooks(); err != nil {
		return err
	}
	if in.Casts, err = cast.Parse(r.job.Casts); err != nil {
		return err
	}
	if _, err = plan.ParseRules(r.job); err != nil {
		return err
	}
	if r.job.Dialect != "" {
		if in.Dialect, err = endpoint.ParseDialect(r.job.Dialect); err != nil {
			return err
		}
	}
	if r.options.Source != nil {
		r.sourceAddress = *r.options.Source
	} else if r.sourceAddress, err = r.parseAddress("source", r.job.Source, r.job.SourceSettings, r.job.Reading()); err != nil {
		return err
	}
	switch {
	case lent:
	case r.options.Sink != nil:
		r.targetAddress = *r.options.Sink
	case r.job.Target != "":
		r.targetAddress, err = r.parseAddress("target", r.job.Target, r.job.TargetSettings, r.job.Writing())
	case in.Dialect == nil || r.job.Only == job.OnlyData:
		err = job.Usagef("give a target, or --dialect to plan new tables without one")
	default:
		in.Schema = in.Dialect.Traits().UsualSchema
	}
	if err != nil {
		return err
	}
	return r.parseZone()
}

func (r *run) parseAddress(side, text string, settings []string, file job.FileOptions) (endpoint.Address, error) {
	address, err := endpoint.ParseFileAddress(text, file)
	if err == nil && address.IsData() && len(settings) > 0 {
		err = job.Usagef("--%s-set is for a database, and %s is none", side, address)
	}
	if err != nil && side == "target" {
		err = r.forTarget(err)
	}
	if err != nil {
		return address, fmt.Errorf("%s: %w", side, err)
	}
	if address.Jars = r.job.DriverJars; r.job.TimeZone == "" {
		r.job.TimeZone = address.TimeZone
	}
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		address.Settings = append(address.Settings, endpoint.Setting{Name: strings.TrimSpace(name), Value: strings.TrimSpace(value)})
	}
	return address, nil
}

func (r *run) openSource(ctx context.Context) error {
	source, err := dial(ctx, r, "source", &r.sourceAddress, endpoint.Address.OpenSource)
	if err == nil {
		r.source, r.identity = source, source.Identity()
		r.meetRejects()
	}
	return err
}

func (r *run) openTarget(ctx context.Context) (err error) {
	if r.target = r.options.Transaction; r.target == nil {
		if r.target, err = dial(ctx, r, "target", &r.targetAddress, endpoint.Address.OpenTarget); err != nil {
			return err
		}
	}
	in, engine := &r.inputs, r.target.Engine()
	if in.Dialect != nil {
		asked := in.Dialect.Engine()
		if asked.Family != engine.Family {
			return job.Usagef("--dialect %s does not fit the target, which is %s", r.job.Dialect, engine)
		}
		if asked.Name != engine.Name || len(asked.Version) > 0 {
			engine.Name, engine.Version = asked.Name, asked.Version
		}
	}
	if limit := r.target.Writers(); limit > 0 {
		r.jobs = min(r.jobs, limit)
	}
	r.session, in.Schema = r.target, r.target.Schema()
	r.embedder, _ = r.target.(endpoint.Embedder)
	if in.Dialect, err = endpoint.DialectOf(engine); err != nil {
		return err
	} else if _, err = r.locate(ctx); err != nil {
		return err
	}
	return r.askZone(ctx)
}

func dial[T any](ctx context.Context, r *run, side string, address *endpoint.Address, open func(endpoint.Address, context.Context) (T, error)) (T, error) {
	for _, note := range address.Notes {
		r.notice("%s: %s", side, note)
	}
	address.Notes = nil
	opened, err := open(*address, ctx)
	if errors.Is(err, endpoint.ErrLogin) && address.Password == "" && r.options.Password != nil {
		password, askErr := r.options.Password(address.String())
		if askErr != nil {
			return opened, askErr
		}
		address.Password = endpoint.Secret(password)
		opened, err = open(*address, ctx)
	}
	if err != nil {
		return opened, onSide(side, *address, err)
	}
	return opened, nil
}

// onSide says which side has failed, and gives its address unless the error names that file itself.
func onSide(side string, address endpoint.Address, err error) error {
	if name := address.String(); address.IsData() && strings.ContainsAny(name, "./") && strings.Contains(err.Error(), name) {
		return fmt.Errorf("%s: %w", side, err)
	}
	return fmt.Errorf("%s %s: %w", side, address, err)
}
