package test

import (
	"slices"
	"strings"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
)

func validForeignKeys(t *testing.T, db *testdb.DB, want string) {
	t.Helper()
	switch db.Engine {
	case testdb.Postgres:
		expect(t, db, "SELECT count(*) FROM pg_constraint WHERE contype = 'f' AND convalidated", want)
	case testdb.SQLite:
		expect(t, db, "PRAGMA foreign_key_check; SELECT count(*) FROM sqlite_master m, pragma_foreign_key_list(m.name) WHERE m.type = 'table' AND seq = 0", want)
	default:
		expect(t, db, "SELECT count(*) FROM information_schema.referential_constraints WHERE constraint_schema = DATABASE()", want)
	}
}

func TestChinook(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, from testdb.Engine) {
		source := testdb.LoadChinook(t, from)
		toEachEngine(t, source, func(t *testing.T, target *testdb.DB, report *decant.Report) {
			equal(t, "rows", sameRows(t, source, target, tablesOf(t, source), nil), 15607)
			equal(t, "not carried", subjects(report.Plan.NotCarried), []string{})
			validForeignKeys(t, target, "11")
		})
	})
}

func TestSakila(t *testing.T) {
	onEach(t, mysqlFamily, func(t *testing.T, from testdb.Engine) {
		source := testdb.LoadSakila(t, from)
		toEachEngine(t, source, func(t *testing.T, target *testdb.DB, report *decant.Report) {
			// A geometry is WKB in other engines, without the SRID that MySQL puts in front.
			columns := map[string]string{"address": "address_id, address, address2, district, city_id, postal_code, phone, last_update"}
			equal(t, "rows", sameRows(t, source, target, tablesOf(t, source), columns), 47273)
			validForeignKeys(t, target, "22")
			if !slices.Contains(mysqlFamily, target.Engine) {
				kinds := map[string]int{}
				for _, n := range report.Plan.NotCarried {
					if n.Definition != "" {
						kinds[string(n.Kind)]++
					}
				}
				for kind, want := range map[string]int{"view": 7, "function": 3, "procedure": 3, "trigger": 6} {
					equal(t, kind+"s listed with their definitions", kinds[kind], want)
				}
				return
			}
			equal(t, "not carried", subjects(report.Plan.NotCarried), []string{})
			if target.Engine == from {
				equal(t, "definitions", definitions(t, target), definitions(t, source))
			}
			for _, query := range []string{
				"SELECT * FROM sales_by_store ORDER BY 1", "SELECT * FROM staff_list ORDER BY 1", "SELECT count(*) FROM actor_info",
				"SELECT get_customer_balance(298, '2006-01-01'), inventory_in_stock(9)", "CALL film_in_stock(1, 1, @n); SELECT @n",
				"SELECT film_id FROM film_text WHERE MATCH (title, description) AGAINST ('dinosaur') ORDER BY 1",
			} {
				expect(t, target, query, source.Query(t, query)...)
			}
			expect(t, target, "INSERT INTO film (title, language_id) VALUES ('NEW', 1); SELECT film_id FROM film_text WHERE title = 'NEW'", "1001")
		})
	})
}

func TestPagila(t *testing.T) {
	t.Parallel()
	source := testdb.LoadPagila(t, testdb.Postgres)
	toEachEngine(t, source, func(t *testing.T, target *testdb.DB, report *decant.Report) {
		tables := tablesOf(t, source)
		if target.Engine != testdb.Postgres {
			tables = slices.DeleteFunc(tables, func(name string) bool { return strings.HasPrefix(name, "payment_p") })
			equal(t, "tables", tablesOf(t, target), slices.Sorted(slices.Values(tables)))
			// Padding is cut and arrays become JSON.
			sameRows(t, source, target, tables, map[string]string{
				"language": "language_id, rtrim(name), last_update",
				"film":     "film_id, title, description, release_year, language_id, original_language_id, rental_duration, rental_rate, length, replacement_cost, rating, last_update",
			})
			return
		}
		sameRows(t, source, target, tables, nil)
		equal(t, "not carried", subjects(report.Plan.NotCarried), []string{})
		equal(t, "definitions", definitions(t, target), definitions(t, source))
		for _, query := range []string{
			"SELECT * FROM sales_by_film_category ORDER BY 1", "SELECT count(*) FROM actor_info",
			"SELECT inventory_in_stock(9), last_day('2024-02-10')", "SELECT film_in_stock(1, 1) ORDER BY 1",
		} {
			expect(t, target, query, source.Query(t, query)...)
		}
		expect(t, target, "INSERT INTO film (title, language_id) VALUES ('Two Words', 1) RETURNING film_id, fulltext", "1001|'two':1 'word':2")
	})
}
