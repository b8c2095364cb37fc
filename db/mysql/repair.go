package mysql

import (
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect/mysql"
	"github.com/decantdb/decant/expr"
)

// information_schema garbles or hides parts of a table. This file gets them right by other means.

// definition returns SHOW CREATE TABLE.
func (in *inspector) definition(t *catalog.Table) string {
	if _, ok := in.definitions[t]; !ok {
		for _, r := range in.fetch("SHOW CREATE TABLE " + quoter.Qualify(t.Name)) {
			in.definitions[t] = r.text(1)
		}
	}
	return in.definitions[t]
}

// line returns the rest of the line of a table's definition that starts so.
func (in *inspector) line(t *catalog.Table, start string) string {
	_, rest, _ := strings.Cut(in.definition(t), "\n  "+start)
	rest, _, _ = strings.Cut(rest, "\n")
	return rest
}

var (
	partitionClause = regexp.MustCompile(`(?s)\n(?:/\*!\d+)? ?(PARTITION BY .*?)(?: \*/)?$`)
	partitionEngine = regexp.MustCompile(` ENGINE = \w+`)
	parserClause    = regexp.MustCompile("WITH PARSER `\\w+`")
)

func (in *inspector) partitioning(t *catalog.Table) string {
	m := partitionClause.FindStringSubmatch(in.definition(t))
	if m == nil {
		return ""
	}
	return partitionEngine.ReplaceAllString(m[1], "")
}

func (in *inspector) parserOf(t *catalog.Table, x *catalog.Index) string {
	return parserClause.FindString(in.line(t, "FULLTEXT KEY "+quoter.Quote(x.Name)))
}

// actionsOf finds a foreign key's actions, which MariaDB hides from a user who may only read.
func (in *inspector) actionsOf(t *catalog.Table, k *catalog.ForeignKey) (onDelete, onUpdate catalog.Action) {
	line := in.line(t, quoter.Named(k.Name)+" FOREIGN KEY")
	find := func(event string) catalog.Action {
		for _, a := range []catalog.Action{catalog.Cascade, catalog.SetNull, catalog.SetDefault} {
			if strings.Contains(line[strings.LastIndexByte(line, ')')+1:], "ON "+event+" "+string(a)) {
				return a
			}
		}
		return catalog.NoAction
	}
	return find("DELETE"), find("UPDATE")
}

var mysql8Unescaper = strings.NewReplacer(`\\`, `\`, `\'`, `'`)

// expression parses an expression as information_schema shows it.
func (in *inspector) expression(t *catalog.Table, sql string) *catalog.Expr {
	switch {
	case in.has("8.0", ""):
		sql = undoDoubleEncoding(mysql8Unescaper.Replace(sql))
	case in.source && strings.Contains(sql, "????"):
		// Each character past U+FFFF has become four question marks.
		pattern, err := regexp.Compile(strings.ReplaceAll(regexp.QuoteMeta(sql), `\?\?\?\?`, `(?:\?\?\?\?|.)`))
		if err == nil && pattern.MatchString(in.definition(t)) {
			sql = pattern.FindString(in.definition(t))
		}
	}
	return in.syntax.Parse(withoutIntroducers(sql), expr.Columns(t))
}

// undoDoubleEncoding mends text whose UTF-8 bytes were each taken for a character.
func undoDoubleEncoding(text string) string {
	raw := make([]byte, 0, len(text))
	for _, r := range text {
		if r > 0xFF {
			return text
		}
		raw = append(raw, byte(r))
	}
	if !utf8.Valid(raw) {
		return text
	}
	return string(raw)
}

// withoutIntroducers drops the character set before each string. It is that of the
// client that created the table, and wrong for the text as it is now.
func withoutIntroducers(sql string) string {
	tokens, _ := mysql.Tokens(sql) // the parser reports an open quote
	for i := len(tokens) - 2; i >= 0; i-- {
		if t := tokens[i]; t.Kind == expr.Word && t.Text[0] == '_' && t.Text != "_binary" && tokens[i+1].Kind == expr.String {
			sql = sql[:t.Start] + sql[t.Stop:]
		}
	}
	return sql
}

// readDefault takes a default as information_schema shows it: as SQL from MariaDB 10.2.7 on, and otherwise as a bare value.
func (in *inspector) readDefault(t *catalog.Table, c *catalog.Column, shown string, computed bool) {
	kind := c.Type.Kind
	switch {
	case in.has("", "10.2.7") && shown == "NULL":
		return
	case in.has("", "10.2.7") || computed:
		c.Default = in.expression(t, shown)
	case kind == catalog.Bits || kind == catalog.Bool || c.Type.Dated() && strings.HasPrefix(strings.ToUpper(shown), "CURRENT_TIMESTAMP"):
		c.Default = in.syntax.Parse(shown, expr.Columns(t))
	default:
		c.Default = in.syntax.Parse(mysql.String(shown), expr.Columns(t))
	}
	constant := expr.Constant(c.Default.Tree)
	if constant == nil || constant.Text != "0" && constant.Text != "1" {
		c.Type.Loose = c.Type.Loose && kind != catalog.Int
	}
	if in.source && constant != nil && !computed && kind == catalog.Instant && in.has("8.0", "") {
		// It is shown in the time zone of the session that created it.
		in.defaultFromDefinition(t, c)
		return
	}
	// Floats are cut to six digits, bytes at a zero, and some characters and bytes become question marks.
	dubious := kind == catalog.Float && c.Type.Width == 32 && shown != "0" || kind == catalog.Bytes && shown != "" && !in.maria() ||
		strings.Contains(shown, "?") && (kind == catalog.Bytes || !strings.HasPrefix(c.Collation.Charset, "latin") && c.Collation.Charset != "utf8mb3")
	if in.source && constant != nil && !computed && dubious && (c.Type.MaxBytes == 0 && kind != catalog.JSON) {
		in.repairDefault(t, c)
	}
}

func (in *inspector) repairDefault(t *catalog.Table, c *catalog.Column) {
	value, table := "DEFAULT("+quoter.Quote(c.Name)+")", quoter.Qualify(t.Name)
	if c.Type.Kind == catalog.Float {
		value += " + 0e0"
	}
	// The server tells a default only along with a row: a real one, or one that it makes up.
	for _, from := range []string{"FROM " + table + " LIMIT 1", "FROM (SELECT 1) o LEFT JOIN " + table + " ON FALSE", ", COUNT(*) FROM " + table + " WHERE FALSE"} {
		if rows := in.fetch("SELECT " + value + " " + from); len(rows) > 0 && rows[0][0] != nil {
			c.Default = in.syntax.Parse(mysql.Literal(c.Type, rows[0].text(0)), expr.Columns(t))
			return
		}
	}
	if c.Type.Kind == catalog.Float {
		return // six digits are nearly always all that was written
	}
	if c.Type.Kind == catalog.Bytes && in.defaultFromDefinition(t, c) {
		return
	}
	in.lose(t, "default", c.Name, "the server shows it as "+c.Default.SQL+", where a question mark may stand for another character")
	c.Default = nil
}

func (in *inspector) defaultFromDefinition(t *catalog.Table, c *catalog.Column) (found bool) {
	tokens, _ := mysql.Tokens(in.line(t, quoter.Quote(c.Name)+" ")) // the server printed it, so its quotes are closed
	for i, token := range tokens {
		if token.Is("DEFAULT") && tokens[i+1].Kind == expr.String {
			c.Default = in.syntax.Parse(mysql.Literal(c.Type, tokens[i+1].Text), expr.Columns(t))
			return true
		}
	}
	return false
}

// losePeriod lists MariaDB's period of application time, of which information_schema shows only the check.
func (in *inspector) losePeriod(t *catalog.Table, check string, e *catalog.Expr) {
	if in.source && in.has("", "10.4") && e.Tree != nil && e.Tree.Op == catalog.OpLess && in.line(t, "PERIOD FOR "+quoter.Quote(check)) != "" {
		in.lose(t, "period", check, "its columns and their check arrive, but a key WITHOUT OVERLAPS becomes a plain unique key")
	}
}

// repairLabels finds in the rows the labels that are shown with question marks for characters past U+FFFF.
func (in *inspector) repairLabels(t *catalog.Table, c *catalog.Column) {
	if !in.source || len(c.Type.Labels) == 0 || !strings.Contains(c.Type.Native, "?") {
		return
	}
	name, labels, used := quoter.Quote(c.Name), c.Type.Labels, map[string]bool{}
	for _, r := range in.fetch("SELECT DISTINCT CAST(" + name + " AS UNSIGNED), " + name + " FROM " + quoter.Qualify(t.Name)) {
		number, _ := strconv.ParseUint(r.text(0), 10, 64) // NULL counts as no label
		if c.Type.Kind == catalog.Enum && number > 0 {
			labels[number-1], used[r.text(1)] = r.text(1), true
		} else if number > 0 {
			for _, member := range strings.Split(r.text(1), ",") {
				labels[bits.TrailingZeros64(number)], used[member] = member, true
				number &= number - 1
			}
		}
	}
	// Labels that no row uses may now look alike.
	c.Type.Labels = nil
	for _, label := range labels {
		if !slices.Contains(c.Type.Labels, label) {
			c.Type.Labels = append(c.Type.Labels, label)
		}
	}
	c.Type.Native = mysql.Labelled(c.Type.Kind, c.Type.Labels)
	for _, label := range labels {
		if strings.Contains(label, "?") && (!used[label] || len(labels) > len(c.Type.Labels)) && c.Collation.Charset == "utf8mb4" {
			in.lose(t, "label", c.Name, "no row uses it, and the server shows it as "+mysql.String(label)+", where a question mark may stand for another character")
			return
		}
	}
}
