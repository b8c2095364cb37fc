package mysql

import (
	"context"
	"encoding/hex"
	"fmt"
	"strings"
	"time"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/db/kit/split"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/dialect/mysql"
	"github.com/decantdb/decant/endpoint"
)

// Split cuts the first column of the primary key, in whose order the rows are stored.
func (s *snapshot) Split(ctx context.Context, t *catalog.Table, chunks int) ([]endpoint.Chunk, error) {
	if t = s.Stored(t); t == nil {
		return nil, nil
	}
	key := t.PrimaryKey()
	if key == nil || key.Parts[0].Prefix > 0 {
		return nil, nil
	}
	column := t.Column(key.Parts[0].Column)
	bound := boundOf(column)
	if bound == nil {
		return nil, nil
	}
	c, err := s.Get(ctx)
	if err != nil {
		return nil, err
	}
	defer s.Put(c)
	by, table := quoter.Quote(column.Name), quoter.Qualify(t.Name)
	if column.Type.Kind == catalog.Int {
		rows, err := c.query(ctx, fmt.Sprintf("SELECT MIN(%s), MAX(%[1]s) FROM %s", by, table))
		if err != nil {
			return nil, err
		}
		if cuts, ok := split.Evenly(rows[0].text(0), rows[0].text(1), chunks, t.Rows); ok {
			return split.Of(column, split.At(by, cuts)), nil
		}
	}
	cuts, err := split.Walk(chunks, t.Rows, func(after string, skip int64) (string, error) {
		rows, err := c.query(ctx, fmt.Sprintf("SELECT CAST(%s AS BINARY) FROM (SELECT %[1]s FROM %s%s ORDER BY 1 LIMIT %d, 1) cut",
			by, table, dialect.If(after != "", " WHERE "+by+" > "+after), skip))
		if err != nil || len(rows) == 0 {
			return "", err
		}
		return bound(rows[0].text(0)), nil
	})
	return split.Of(column, split.At(by, cuts)), err
}

// boundOf returns what writes a column's bytes as a constant that compares as
// the column sorts, or nil for a type that compares otherwise than it sorts.
func boundOf(c *catalog.Column) func(stored string) string {
	switch t := c.Type; {
	case strings.HasPrefix(t.Native, "year"):
		return nil
	case t.Kind == catalog.Text && t.Fixed && !c.Collation.Pad:
		// MariaDB's index holds such values padded, and its comparisons take them without.
		return nil
	case t.Kind == catalog.Int || t.Kind == catalog.Decimal:
		return func(stored string) string { return stored }
	case t.Dated():
		return func(stored string) string {
			// The server stores dates that it refuses as constants. The cuts end at one.
			_, err := time.Parse(time.DateOnly, stored[:len(time.DateOnly)])
			return dialect.If(err == nil, mysql.String(stored))
		}
	case t.Kind == catalog.Bytes:
		return func(stored string) string { return mysql.Literal(t, stored) }
	case t.Kind == catalog.Text:
		return func(stored string) string {
			return fmt.Sprintf("_%s x'%s' COLLATE %s", c.Collation.Charset, hex.EncodeToString([]byte(stored)), c.Collation.Native)
		}
	default:
		return nil
	}
}
