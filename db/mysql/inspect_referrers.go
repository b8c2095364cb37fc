package mysql

import (
	"errors"
	"fmt"
	"slices"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/dialect/mysql"
)

// readReferrers finds the foreign keys, of any database, that lead to the tables.
func (in *inspector) readReferrers() {
	if in.source || len(in.catalog.Tables) == 0 {
		return
	}
	rows, ok := in.dictionaryKeys()
	if !ok {
		rows = in.fetch(`SELECT TABLE_SCHEMA, TABLE_NAME, REFERENCED_TABLE_SCHEMA, REFERENCED_TABLE_NAME FROM information_schema.KEY_COLUMN_USAGE
			WHERE REFERENCED_TABLE_SCHEMA IN (` + dialect.Join(in.schemas, mysql.String) + ") ORDER BY 1, 2")
	}
	tables := map[catalog.Name]*catalog.Table{}
	for _, t := range in.catalog.Tables {
		tables[t.Name] = t
	}
	for _, r := range rows {
		child := catalog.Name{Schema: r.text(0), Name: r.text(1)}
		if t := tables[catalog.Name{Schema: r.text(2), Name: r.text(3)}]; t != nil && !slices.Contains(t.Referrers, child) {
			t.Referrers = append(t.Referrers, child)
		}
	}
}

// dictionaryKeys asks InnoDB, which takes the PROCESS privilege. For information_schema, MariaDB would
// open every table that the user can see. InnoDB has each name as the path of its file.
func (in *inspector) dictionaryKeys() (_ []row, ok bool) {
	if in.err != nil || !in.has("", "10.0") {
		return nil, false
	}
	name := func(path string) string {
		return fmt.Sprintf("CONVERT(CONVERT(CAST(SUBSTRING_INDEX(%s, '/', 1) AS BINARY) USING filename) USING utf8mb4), "+
			"CONVERT(CONVERT(CAST(SUBSTRING_INDEX(%[1]s, '/', -1) AS BINARY) USING filename) USING utf8mb4)", path)
	}
	rows, err := in.query(in.ctx, "SELECT "+name("FOR_NAME")+", "+name("REF_NAME")+" FROM information_schema.INNODB_SYS_FOREIGN ORDER BY FOR_NAME")
	if !errors.As(err, new(*serverError)) {
		in.err = err
	}
	return rows, err == nil
}
