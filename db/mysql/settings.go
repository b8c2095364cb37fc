package mysql

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/decantdb/decant/db/kit/setting"
	"github.com/decantdb/decant/endpoint"
)

var refused = []setting.Rule{
	{
		Pattern: `(character_set_\w+|collation_connection|names|charset|time_zone|sql_mode|sql_quote_show_create|explicit_defaults_for_timestamp)=`,
		Why:     setting.Exactness,
	},
	{Pattern: "sql_select_limit=", Why: "it would leave out rows without a word"},
	{Pattern: "(sql_notes|max_error_count|note_verbosity)=", Why: "warnings are how decant learns that the server has changed a value"},
	{Pattern: "(autocommit|completion_type)=", Why: "decant begins and ends its transactions itself"},
	{Only: setting.Source, Pattern: "(transaction|tx)_(isolation|read_only)=", Why: setting.Snapshot},
}

var bareValue = regexp.MustCompile(`(?i)^(-?\d+(\.\d+)?|ON|OFF|TRUE|FALSE|DEFAULT)$`)

// assignment writes a setting so that its value is data in every sql_mode.
func assignment(s endpoint.Setting) string {
	value := s.Value
	if strings.ContainsAny(value, `'\`) {
		value = fmt.Sprintf("_utf8mb4 x'%x'", value)
	} else if !bareValue.MatchString(value) {
		value = "'" + value + "'"
	}
	return "SET SESSION " + quoter.Quote(s.Name) + " = " + value
}

// settle makes some settings of decant's, and then the user's.
func (c *conn) settle(ctx context.Context, own ...string) error {
	err := c.exec(ctx, own...)
	for i := 0; i < len(c.config.settings) && err == nil; i++ {
		s := c.config.settings[i]
		err = c.config.side.Failed(s, c.exec(ctx, assignment(s)))
	}
	return err
}
