package mysql

import (
	"regexp"
	"strings"

	"github.com/decantdb/decant/catalog"
)

var (
	triggerGrant = regexp.MustCompile("^(GRANT|REVOKE) (?:.*, )?(?:ALL PRIVILEGES|TRIGGER)(?:, .*?)? ON (\\*|`(?:[^`]|``)*`)\\.(\\*|`(?:[^`]|``)*`) ")
	// A grant on a database names it by a pattern, as LIKE does.
	likeToRegexp = strings.NewReplacer(`\\_`, "_", `\\%`, "%", "_", ".", "%", ".*")
)

// mayUseTriggers reports whether the lines of SHOW GRANTS give the TRIGGER privilege on a table.
func mayUseTriggers(grants []string, table catalog.Name) (may bool) {
	for _, line := range grants {
		m := triggerGrant.FindStringSubmatch(line)
		if m == nil {
			continue
		}
		schema := quoter.Quote(table.Schema)
		covers := m[2] == "*" || m[2] == schema && m[3] == quoter.Quote(table.Name)
		if !covers && m[3] == "*" {
			covers, _ = regexp.MatchString("^"+likeToRegexp.Replace(regexp.QuoteMeta(m[2]))+"$", schema) // a pattern that does not compile covers nothing
		}
		if covers {
			may = m[1] == "GRANT"
		}
	}
	return may
}

// noteHiddenTriggers finds the tables whose triggers the server keeps from this user.
func (in *inspector) noteHiddenTriggers() {
	// MariaDB names a table's triggers to anyone who may write to it.
	if !in.source && in.has("", "10.6") {
		return
	}
	grants, hidden := in.texts("SHOW GRANTS"), false
	for _, t := range in.catalog.Tables {
		t.HiddenTriggers = !t.View && !mayUseTriggers(grants, t.Name)
		hidden = hidden || t.HiddenTriggers
	}
	if hidden {
		in.catalog.Unlisted = append(in.catalog.Unlisted, "This user may not see the source's triggers and routines, so any that it has are neither carried nor listed.")
	}
}
