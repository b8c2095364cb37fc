package transfer

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/option"
	"github.com/decantdb/decant/internal/plan"
	"github.com/decantdb/decant/internal/rejects"
	"github.com/decantdb/decant/internal/shell"
	"github.com/decantdb/decant/job"
)

// meetRejects tells a source that is a reject file where its rows go.
func (r *run) meetRejects() {
	if file, ok := r.source.(rejects.Source); ok {
		r.rejected.mending = file.LoadInto(rejects.Target{
			New: func() bool { return r.plan == nil || r.plan.Tables[0].Mode.New() },
			Interpret: func(ctx context.Context, native, zone string, texts []string) ([]endpoint.Interpretation, error) {
				return r.interpret(ctx, "", native, zone, texts)
			},
		})
	}
}

// reloadCommand returns what loads a table's file once it is mended.
func (r *run) reloadCommand(t *plan.Table, path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	first, settled := *r.job, r.settledFor(t)
	// A JDBC URL may have brought some, and Public leaves them out.
	first.TargetSettings = nil
	for _, s := range r.targetAddress.Settings {
		first.TargetSettings = append(first.TargetSettings, s.Name+"="+s.Value)
	}
	target := dialect.If(r.job.Target != "", r.targetAddress.Public())
	mode := job.IfExists(t.Mode)
	if !mode.Keyed() {
		mode = job.Append
	}
	words := []string{"decant copy", shell.Quote(path), shell.Quote(cmp.Or(target, "TARGET")), "--if-exists", string(mode)}
	for _, g := range option.Reload(&first, settled) {
		switch words = append(words, "--"+g.Name); g.Kind {
		case option.Switch:
		case option.Setting:
			words = append(words, r.spellSetting(g.Text))
		default:
			words = append(words, shell.Quote(g.Text))
		}
	}
	return strings.Join(words, " ")
}

// settledFor returns the options but the mode that a reload takes from the plan.
func (r *run) settledFor(t *plan.Table) *job.Copy {
	j := &job.Copy{FireTriggers: r.job.FireTriggers, DisableTriggers: t.Silent, Bulk: r.job.Bulk}
	j.Bulk.Order = nil // a file has its rows as they were found
	if t.Reload.LateTriggers {
		// They have fired for no other row. Where they cannot be kept from it, the reload is refused until the user decides.
		_, j.DisableTriggers = r.dialect.(endpoint.Silencer)
		j.FireTriggers, j.Bulk.FireTriggers = false, false
	}
	for flag, columns := range map[string][]string{"--key": t.Reload.Key, "--update-columns": t.Reload.Updated} {
		if columns != nil {
			j.TableFlags = append(j.TableFlags, job.TableFlag{Flag: flag, Text: t.Target.Name + "=" + listOf(columns)})
		}
	}
	if r.job.Conventions == job.Pgloader && t.Target.Schema == r.inputs.Schema {
		// The file leaves the schema out, which this job's search path has chosen.
		j.TargetSchema = t.Target.Schema
	}
	if r.job.Omits(job.Counters) {
		j.Without = []job.Part{job.Counters}
	}
	return j
}

var (
	plainColumn = regexp.MustCompile(`^[\pL\w]+$`)
	secretName  = regexp.MustCompile(`(?i)password|passwd|pwd|passphrase|secret|token|credential|key(_?id)?$`)
	notInName   = regexp.MustCompile(`\W`)
)

// listOf spells columns for job.SplitList and job.Unquote.
func listOf(columns []string) string {
	columns = slices.Clone(columns)
	for i, name := range columns {
		if !plainColumn.MatchString(name) {
			columns[i] = `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
		}
	}
	return strings.Join(columns, ",")
}

// spellSetting has the shell take a value that may be a secret from a variable, and stop if that is not set.
func (r *run) spellSetting(setting string) string {
	name, value, _ := strings.Cut(setting, "=")
	password := string(r.targetAddress.Password)
	if !secretName.MatchString(name) && r.job.Secrets.Shown(setting) == setting && (password == "" || value != password) {
		return shell.Quote(setting)
	}
	return shell.Quote(name+"=") + `"${DECANT_SET_` + strings.ToUpper(notInName.ReplaceAllString(name, "_")) + `:?}"`
}
