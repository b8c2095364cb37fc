package mysql

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/value"
)

// ScriptLexis is how the client divides a script, with the usual settings.
var ScriptLexis = endpoint.Lexis{NameQuotes: "`\"", Backslashes: true, Hashes: true, Delimiters: true}

var _ endpoint.Scripter = (*Dialect)(nil)

// Client describes mysql or mariadb. It has to be told the character set too, as in some a backslash can be half a character.
func (d *Dialect) Client() endpoint.Client {
	return endpoint.Client{
		Command: d.engine.Name + " DATABASE < %s", Begin: "START TRANSACTION",
		Preamble: "/*!\\C utf8mb4 */;\n" + Session + ";\nSET autocommit = 1, completion_type = 0, default_storage_engine = InnoDB;\n" +
			"/*!80002 SET explicit_defaults_for_timestamp = 1 */;\n/*M!101000 SET explicit_defaults_for_timestamp = 1 */;\n" +
			"/*!80400 SET restrict_fk_on_non_standard_key = 0 */;\n",
		Lexis: ScriptLexis,
	}
}

// blanks starts an INSERT whose rows each have so many enums with the empty value, which a strict one would refuse.
const blanks = "INSERT IGNORE /* %d blank enums a row */ "

// Foreseen returns the number of warnings that a statement of Insert will rightly give for each row.
func Foreseen(sql string) (warnings int64) {
	if strings.HasPrefix(sql, "INSERT IGNORE") {
		_, _ = fmt.Sscanf(sql, blanks, &warnings) // another statement has none
	}
	return warnings
}

// Insert keeps rows with blank enums apart, so that all others are checked strictly.
func (d *Dialect) Insert(table *catalog.Table, fields []batch.Field) func(*batch.Batch, int) (string, error) {
	into := d.Into(table, fields) + " VALUES"
	strict := "INSERT " + into
	return func(b *batch.Batch, row int) (string, error) {
		switch warnings, refused := Foresee(fields, b, row, row+1); {
		case refused != nil:
			return "", refused
		case warnings > 0:
			return fmt.Sprintf(blanks, warnings) + into, nil
		}
		return strict, nil
	}
}

// Constant writes floats and years as strings, which the server reads as a load does.
func (d *Dialect) Constant(t catalog.Type) value.Formatter {
	switch format := FormatterOf(t); {
	case IsBinary(t):
		return dialect.Enclosed(format, dialect.AppendHex)
	case t.Kind == catalog.Bool, t.Kind == catalog.Decimal, t.Kind == catalog.Int && !IsYear(t):
		return format
	default:
		return dialect.Enclosed(format, appendString)
	}
}

var escapes = dialect.Escapes{'\\': `\\`, 0: `\0`, '\n': `\n`, '\r': `\r`, 0x1a: `\Z`}

func appendString(dst, text []byte) []byte {
	if !utf8.Valid(text) {
		return dialect.AppendHex(append(dst, "_utf8mb4 "...), text)
	}
	return escapes.Append(dst, text)
}

// assignedPiece fits, in hex, the least max_allowed_packet that servers have by default.
const assignedPiece = 500 << 10

// Assign gathers the content in a variable, so that it may be as big as a packet, and not only half of one.
func (d *Dialect) Assign(cell endpoint.Cell, content []byte) (sql []string) {
	if len(content) <= assignedPiece {
		return []string{d.update(cell, string(dialect.AppendHex(nil, content)))}
	}
	sum := "x''"
	for piece := range slices.Chunk(content, assignedPiece) {
		sql, sum = append(sql, fmt.Sprintf("SET @decant_lob = CONCAT(%s, x'%x')", sum, piece)), "@decant_lob"
	}
	// Beyond a packet CONCAT gives NULL and a warning, which a client ignores. A wrong zone is an error that repeats it.
	const guard = "SET time_zone = IF(@decant_lob IS NULL, 'a value needs a greater max_allowed_packet', @@time_zone)"
	return append(sql, guard, d.update(cell, sum), "SET @decant_lob = NULL")
}

// update sets the columns that would be stamped to what they hold.
func (d *Dialect) update(cell endpoint.Cell, content string) string {
	if cell.Text {
		content = "CONVERT(" + content + " USING utf8mb4)"
	}
	assignments := []string{d.Quote(cell.Column) + " = " + content}
	for _, c := range cell.Table.Columns {
		if c.OnUpdate != nil {
			assignments = append(assignments, d.Quote(c.Name)+" = "+d.Quote(c.Name))
		}
	}
	return "UPDATE " + d.Qualify(cell.Table.Name) + " SET " + strings.Join(assignments, ", ") + " WHERE " + cell.Where
}
