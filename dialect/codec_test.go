package dialect_test

import (
	"testing"

	"github.com/decantdb/decant/batch/batchtest"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect/access"
	"github.com/decantdb/decant/dialect/clickhouse"
	"github.com/decantdb/decant/dialect/db2"
	"github.com/decantdb/decant/dialect/duckdb"
	"github.com/decantdb/decant/dialect/h2"
	"github.com/decantdb/decant/dialect/mysql"
	"github.com/decantdb/decant/dialect/oracle"
	"github.com/decantdb/decant/dialect/postgres"
	"github.com/decantdb/decant/dialect/sqlite"
	"github.com/decantdb/decant/dialect/sqlserver"
	"github.com/decantdb/decant/endpoint"
)

// These write the rows of a SQL package.
var codecs = batchtest.Codecs{
	access.Name:     inserts(access.Name, access.New),
	clickhouse.Name: inserts(clickhouse.Name, clickhouse.New),
	db2.Name:        inserts(db2.Name, db2.New),
	duckdb.Name:     inserts(duckdb.Name, duckdb.New),
	h2.Name:         inserts(h2.Name, h2.New),
	mysql.MySQL:     inserts(mysql.MySQL, mysql.New),
	oracle.Name:     inserts(oracle.Name, oracle.New),
	postgres.Name:   inserts(postgres.Name, postgres.New),
	sqlite.Name:     inserts(sqlite.Name, sqlite.New),
	sqlserver.Name:  inserts(sqlserver.Name, sqlserver.New),
}

func BenchmarkCodecs(b *testing.B) { codecs.Benchmark(b) }

func TestCodecsAllocateNothingPerRow(t *testing.T) { codecs.CheckAllocations(t, nil) }

func inserts(name string, open func(catalog.Engine) (endpoint.Dialect, error)) batchtest.Codec {
	return func(t testing.TB) func() error {
		d, err := open(catalog.Engine{Name: name})
		if err != nil {
			t.Fatal(err)
		}
		fields := batchtest.Fields()
		var requests []endpoint.ColumnRequest
		for _, c := range batchtest.Table(fields).Columns {
			requests = append(requests, endpoint.ColumnRequest{Column: c})
		}
		for i, m := range d.MapColumns(requests, nil) {
			fields[i].Type = m.Type
		}
		rows, scripter := batchtest.Sample(t, fields), d.(endpoint.Scripter)
		start, values := scripter.Insert(batchtest.Table(fields), fields), endpoint.RowWriter(scripter, fields)
		var sql []byte
		return func() (err error) {
			for row := 0; row < rows.Len() && err == nil; row++ {
				_, err = start(rows, row)
				sql = values(sql[:0], rows, row)
			}
			return err
		}
	}
}
