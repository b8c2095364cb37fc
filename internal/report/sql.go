package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/plan"
)

// SQL returns a plan's statements as a script for the target's own client. Comments name what they leave out.
func SQL(pl *plan.Plan) string {
	s := &script{delimiter: pl.Delimiter}
	s.comment("Source: " + side(pl.Source))
	s.comment("Target: " + side(pl.Target))
	for _, n := range pl.NotCarried {
		s.comment(fmt.Sprintf("Not carried: %s %s: %s", n.Kind, n.Subject(), n.Reason))
	}
	for _, caveat := range pl.Caveats {
		s.comment(caveat)
	}
	s.write(pl.Session...)
	var setup []string
	for _, phase := range []endpoint.Phase{endpoint.PhaseBefore, endpoint.PhaseTable, endpoint.PhasePublish, endpoint.PhaseAfter} {
		if phase == endpoint.PhaseTable {
			s.WriteString("\n")
			s.comment("The rows are loaded here.")
		}
		for _, statement := range pl.Statements {
			if statement.Phase != phase || len(statement.SQL) == 0 {
				continue
			}
			if s.WriteString("\n"); !slices.Equal(setup, statement.Setup) {
				setup = statement.Setup
				s.write(setup...)
			}
			s.write(statement.SQL...)
		}
	}
	return s.String()
}

type script struct {
	strings.Builder
	delimiter string
}

// comment keeps text on its line: after a line end, the rest of a name would run as SQL.
func (s *script) comment(text string) { s.WriteString("-- " + OneLine(text) + "\n") }

func (s *script) write(statements ...string) {
	for _, sql := range statements {
		s.WriteString(dialect.Terminate(sql, s.delimiter))
	}
}
