package runs

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/internal/report"
	"github.com/decantdb/decant/internal/transfer"
	"github.com/decantdb/decant/job"
)

// A Harm is something in the target that a copy destroys.
type Harm struct{ Name, Fate string }

var fates = map[plan.Mode]string{
	plan.Replace:  "is replaced, and its rows are lost",
	plan.Truncate: "loses all its rows",
	plan.Upsert:   "has its rows overwritten where their keys match",
}

func harmsOf(order Order, design *decant.Design) (harms []Harm) {
	j := order.Job
	if len(j.Before)+len(j.AfterSchema)+len(j.After) > 0 {
		harms = append(harms, Harm{nameOf(order.Target), "runs your own SQL, which may change anything"})
	}
	if slices.Contains(design.Caveats, transfer.RunsScript) {
		harms = append(harms, Harm{nameOf(order.Target), "runs the package's SQL, which may change anything"})
	}
	if len(clearingsOf(design)) > 0 {
		harms = append(harms, Harm{nameOf(order.Target), "loses what an unfinished copy has left there"})
	}
	target, _ := endpoint.ParseFileAddress(j.Target, j.TargetFile) // it has been planned for
	for _, t := range design.Tables {
		mode := t.Mode
		// The plan of a job with Before cannot tell which tables will exist.
		if len(j.Before) > 0 {
			mode = plan.Mode(j.IfExists)
		}
		if fate := fates[mode]; fate != "" && target.IsData() {
			return []Harm{{nameOf(target.String()), fate}}
		} else if fate != "" {
			harms = append(harms, Harm{t.Target.String(), fate})
		}
	}
	return harms
}

// clearingsOf returns the caveat about each unfinished copy that is cleared away.
func clearingsOf(design *decant.Design) []string {
	return slices.DeleteFunc(slices.Clone(design.Caveats), func(c string) bool { return !strings.HasPrefix(c, plan.ClearsAway) })
}

// nameOf is the last part of a connection's name, path or URL.
func nameOf(side string) string {
	side, _, _ = strings.Cut(side, "?")
	return filepath.Base(side)
}

// A Review is an order with the plan that the user has seen.
type Review struct {
	Harms []Harm
	// Name must be typed to confirm them: that of the only one, or else the target's.
	Name string

	order             Order
	losses, clearings []string
}

// NewReview takes note of what a plan destroys and loses.
func NewReview(order Order, design *decant.Design) *Review {
	r := &Review{Harms: harmsOf(order, design), order: order, losses: design.Losses(), clearings: clearingsOf(design)}
	if len(r.Harms) == 1 {
		r.Name = report.OneLine(r.Harms[0].Name)
	} else if len(r.Harms) > 1 {
		r.Name = report.OneLine(nameOf(order.Target))
	}
	return r
}

// Confirm returns the order if typed is the review's Name. Its run ends unless its own plan is as harmless as the one that was seen.
func (r *Review) Confirm(typed string) (Order, error) {
	if r.Harms != nil && strings.TrimSpace(typed) != strings.TrimSpace(r.Name) {
		return Order{}, job.Usagef("nothing was started: type %s to confirm", r.Name)
	}
	order := r.order
	order.Options = append(slices.Clip(order.Options), decant.WithApproval(r.approve))
	return order, nil
}

func (r *Review) approve(_ context.Context, design *decant.Design) error {
	news := without(clearingsOf(design), r.clearings)
	for _, harm := range without(harmsOf(r.order, design), r.Harms) {
		news = append(news, fmt.Sprint(harm.Name, " ", harm.Fate))
	}
	// Before makes the tables that no earlier plan could know.
	if len(r.order.Job.Before) == 0 {
		news = append(news, without(design.Losses(), r.losses)...)
	}
	if len(news) > 0 {
		return plan.Refusef("the source or the target has changed since you saw the plan, so the copy did not begin. Review it again. What is new: %s", plan.Some(news))
	}
	return nil
}

func without[T comparable](all, some []T) []T {
	known := make(map[T]bool, len(some))
	for _, item := range some {
		known[item] = true
	}
	return slices.DeleteFunc(all, func(item T) bool { return known[item] })
}
