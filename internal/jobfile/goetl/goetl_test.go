package goetl_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	_ "github.com/decantdb/decant/db/jdbc"
	_ "github.com/decantdb/decant/db/mysql"
	_ "github.com/decantdb/decant/db/oracle"
	_ "github.com/decantdb/decant/db/postgres"
	_ "github.com/decantdb/decant/db/sqlite"
	_ "github.com/decantdb/decant/db/sqlserver"
	_ "github.com/decantdb/decant/file/all"
	"github.com/decantdb/decant/internal/jobfile"
	"github.com/decantdb/decant/internal/jobfile/goetl"
	"github.com/decantdb/decant/internal/jobfile/yamljob"
	"github.com/decantdb/decant/job"
)

const password = "p@ss w/rd?"

// database is a plugin for the table t. more replaces its columns.
func database(name, url, more string) string {
	if !strings.Contains(more, `"column"`) {
		more += `"column": ["*"],`
	}
	return fmt.Sprintf(`{"name": %q, "parameter": {%s "username": "ann", "password": %q, "connection": {"url": %q, "table": {"name": "t"}}}}`, name, more, password, url)
}

func fromPostgres(more string) string { return database("postgresreader", "postgres://h/a", more) }
func toPostgres(more string) string   { return database("postgreswriter", "postgres://h/b", more) }

func file(name, parameters string) string {
	return fmt.Sprintf(`{"name": %q, "parameter": {%s}}`, name, parameters)
}

// jobOf has the settings in line 1, the reader in line 2 and the writer in line 3.
func jobOf(reader, writer, settings string) string {
	return fmt.Sprintf("{\"core\": {\"container\": {\"job\": {\"id\": 1}}}, \"job\": {\"setting\": {%s}, \"content\": [{\n\"reader\": %s,\n\"writer\": %s,\n\"transformer\": []}]}}", settings, reader, writer)
}

func read(t *testing.T, text string) *jobfile.File {
	t.Helper()
	f, err := goetl.Read("j.json", []byte(text), nil)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func first(t *testing.T, reader, writer, settings string) *job.Copy {
	t.Helper()
	return read(t, jobOf(reader, writer, settings)).Steps[0].Copy
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAddresses(t *testing.T) {
	const login = "ann:p%40ss%20w%2Frd%3F@"
	for _, c := range [][3]string{
		{"mysql", "tcp(h:3307)/shop?parseTime=false&timeout=1500ms&tls=skip-verify", "mysql://" + login + "h:3307/shop?connect-timeout=2&tls=skip-verify"},
		{"mysql", "old:secret@unix(/run/my.sock)/shop", "mysql://" + login + "/shop?socket=%2Frun%2Fmy.sock"},
		{"mysql", "/shop", "mysql://" + login + "127.0.0.1:3306/shop"},
		{"postgres", "postgresql://old:secret@h/shop?binary_parameters=yes&options=-c%20a%3Db", "postgres://" + login + "h/shop?options=-c%20a%3Db"},
		{"sqlite3", "file:my%20shop?cache=shared", "sqlite:my shop"},
		{"sqlserver", "sqlserver://h:1433/inst?database=dw&encrypt=disable", "sqlserver://" + login + "h:1433/dw?encrypt=disable&instance=inst"},
		{"oracle", `connectString="h:1521/xe" standaloneConnection=true`, "oracle://" + login + "h:1521/xe"},
		{"db2", "HOSTNAME=h;PORT=50000;DATABASE=shop", "db2://" + login + "h:50000/shop"},
	} {
		equal(t, first(t, database(c[0]+"reader", c[1], ""), toPostgres(""), "").Source, c[2])
	}
	t.Setenv("TZ", "Asia/Shanghai")
	c := first(t, database("mysqlreader", "tcp(h)/d?loc=Local&wait_timeout=9", ""), toPostgres(""), "")
	equal(t, []any{c.TimeZone, c.SourceSettings}, []any{"Asia/Shanghai", []string{"wait_timeout=9"}})
}

func TestSettings(t *testing.T) {
	type limits struct {
		Jobs, Retries int
		Bytes         int64
		Wait, Limit   time.Duration
	}
	for settings, want := range map[string]limits{
		`"speed": {"channel": 6, "byte": 100}, "pool": {"maxOpenConns": 3}`:         {Jobs: 3, Bytes: 600},
		`"retry": {"type": "ntimes", "strategy": {"n": 3, "wait": "2s"}}`:           {Retries: 2, Wait: 2 * time.Second},
		`"retry": {"type": "ntimes", "strategy": {"n": 1, "wait": "2s"}}`:           {Retries: job.NoRetries, Wait: 2 * time.Second},
		`"retry": {"type": "forever", "strategy": {"wait": "1s"}}`:                  {Retries: math.MaxInt32, Wait: time.Second},
		`"retry": {"type": "exponential", "strategy": {"init": "1s", "max": "9s"}}`: {Retries: 3, Wait: 2 * time.Second, Limit: 9 * time.Second},
	} {
		c := first(t, fromPostgres(`"split": {"key": "id"},`), toPostgres(""), settings)
		equal(t, limits{c.Jobs, c.Retries, c.BytesPerSecond, c.RetryWait, c.RetryWaitLimit}, want)
	}
	derived := strings.Replace(jobOf(fromPostgres(`"split": {"key": "id"},`), toPostgres(""), `"speed": {"channel": 0, "byte": 900, "record": 50}`),
		`"core": {`, `"core": {"transport": {"channel": {"speed": {"byte": 100, "record": 10}}}, `, 1)
	equal(t, read(t, derived).Steps[0].Copy.PerTable[0].SplitChunks, 5)
}

func TestBulkOptions(t *testing.T) {
	const all = `"bulkOption": {"CheckConstraints": true, "FireTriggers": true, "KeepNulls": true, "KilobytesPerBatch": 1, "RowsPerBatch": 2, "Order": ["a DESC"], "tablock": true},`
	c := first(t, fromPostgres(""), database("sqlserverwriter", "sqlserver://h", `"writeMode": "copyIn",`+all), "")
	equal(t, c.Bulk.Hints(), []string{"check-constraints", "fire-triggers", "keep-nulls", "kilobytes-per-batch=1", "order=a DESC", "rows-per-batch=2", "tablock"})
	equal(t, first(t, fromPostgres(""), database("sqlserverwriter", "sqlserver://h", `"writeMode": "copyIn",`), "").DisableTriggers, true)
	equal(t, first(t, fromPostgres(""), database("sqlserverwriter", "sqlserver://h", all), "").Bulk, job.Bulk{})
}

func upsert(sql string) string {
	return toPostgres(fmt.Sprintf(`"writeMode": "upsert", "column": ["ID", "a", "\"B b\""], "upsertSql": %q,`, sql))
}

func TestUpsertForms(t *testing.T) {
	for sql, want := range map[string]string{
		`on conflict do nothing`:                                                   `insert-new [] []`,
		`ON CONFLICT(id,A)DO NOTHING;`:                                             `insert-new [id a] []`,
		`on conflict (id) do update set a=EXCLUDED.a`:                              `upsert [id] [a]`,
		`on conflict (id) do update set "B b" = excluded."B b"`:                    `upsert [id] ["B b"]`,
		`on conflict (id) do update set (a, "B b") = (excluded.a, excluded."B b")`: `upsert [id] []`,
	} {
		c := first(t, fromPostgres(""), upsert(sql), "")
		equal(t, fmt.Sprint(c.IfExists, " ", c.PerTable[0].Key, c.PerTable[0].UpdateColumns), want)
	}
}

func TestRefusals(t *testing.T) {
	csv := func(role, more string) string { return file("csv"+role, `"path": ["a.csv"]`+more) }
	timed := func(format string) string {
		return jobOf(csv("reader", `, "column": [{"index": "1", "type": "time", "format": "`+format+`"}]`), toPostgres(""), "")
	}
	whole := jobOf(fromPostgres(""), toPostgres(""), "")
	for _, c := range [][2]string{
		{whole[:150], "line 2, column 70: the file ends"},
		{whole + "}", "line 4, column 22: something follows"},
		{strings.Replace(whole, "\n", "\n// no\n", 1), "line 2, column 1: this is not JSON"},
		{strings.Repeat("[", 100), "nested more deeply"},
		{`{"job": {"content": []}}`, `line 1, column 21: "content" is missing`},
		{jobOf(fromPostgres(`"where": "", "WHERE": "",`), toPostgres(""), ""), `line 2, column 74: "where" is given twice`},
		{jobOf(database("dmreader", "h:5236", ""), toPostgres(""), ""), "line 2, column 20: decant has no engine for Dameng"},
		{jobOf(toPostgres(""), toPostgres(""), ""), `there is no reader "postgreswriter"`},
		{jobOf(database("mysqlreader", "mysql://ann:"+password+"@h", ""), toPostgres(""), ""), "the url is not of the form tcp("},
		{jobOf(fromPostgres(""), toPostgres(`"writeMode": "replace",`), ""), `line 3, column 65: "writeMode" does not take "replace" here: choose from insert, copyIn, upsert`},
		{jobOf(fromPostgres(""), toPostgres(`"batchSize": "9",`), ""), `"batchSize" takes a number`},
		{jobOf(fromPostgres(""), toPostgres(`"column": ["a", "A"],`), ""), "each column once"},
		{jobOf(fromPostgres(""), toPostgres(`"column": ["f(a)"],`), ""), "a writer's column is a name"},
		{jobOf(fromPostgres(`"split": {"key": "id", "range": {"type": "bigInt", "left": "1", "right": "2 OR true"}},`), toPostgres(""), ""), `"right" takes an integer`},
		{jobOf(fromPostgres(""), upsert("on conflict (id) do update set a = t.a + excluded.a"), ""), `line 3, column 122: upsertSql has "a = t.a + excluded.a", which cannot`},
		{jobOf(fromPostgres(""), upsert("on conflict (id) do update set a = excluded.id"), ""), "cannot be honoured"},
		{jobOf(fromPostgres(""), upsert("on conflict (id) do update set a = excluded.a where t.a < 5"), ""), "cannot be honoured"},
		{jobOf(fromPostgres(""), upsert("on conflict on constraint k do nothing"), ""), "cannot be honoured"},
		{jobOf(fromPostgres(""), upsert("on conflict (id) do update set z = excluded.z"), ""), "not among the writer's columns"},
		{jobOf(fromPostgres(`"querySql": ["select 1", "select 2"],`), csv("writer", ""), ""), "the reader has 2 files or queries and the writer 1"},
		{jobOf(fromPostgres(""), csv("writer", `, "compress": "zip"`), ""), "ends in .zip"},
		{jobOf(file("csvreader", `"path": ["https://h/a.csv"]`), toPostgres(""), ""), "not a URL"},
		{timed("yyyy-MM"), "needs a year, a month (MM) and a day"},
		{timed("yyyy-MM-dd hh:mm"), "needs both hh and a"},
		{timed("yyyy-MM-dd G"), `has "G"`},
	} {
		_, err := goetl.Read("j.json", []byte(c[0]), nil)
		if !errors.As(err, new(*jobfile.Error)) || !strings.Contains(err.Error(), c[1]) || strings.Contains(err.Error(), password) {
			t.Errorf("got %v, want %s", err, c[1])
		}
	}
}

func TestNotes(t *testing.T) {
	text := jobOf(fromPostgres(`"splitPk": "id", "session": [], "where": "day < NOW()",`), toPostgres(`"preSQL": ["", "delete from t"],`), `"errorLimit": {"record": 0}`)
	f := read(t, strings.Replace(text, `"transformer": []`, `"transformer": [{"name": "x"}]`, 1))
	equal(t, f.Notes, []string{
		`j.json, line 1: "errorLimit" has no effect here, as it has none in go-etl`,
		`j.json, line 2: "splitPk" has no effect here, as it has none in go-etl`,
		`j.json, line 2: NOW is in UTC, as all SQL of a source is; in go-etl it is in the server's time zone`,
		`j.json, line 4: "transformer" is not applied, as go-etl never applies it`,
	})
	equal(t, f.Steps[0].Copy.Before, []string{"delete from t"})
}

func TestAsPeopleSaveIt(t *testing.T) {
	text := jobOf(fromPostgres(`"where": "city = '北京'",`), toPostgres(""), "")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, saved := range []string{"\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n") + "\r\n", utf16} {
		equal(t, goetl.Looks("J.JSON", []byte(saved)), true)
		equal(t, read(t, saved), read(t, text))
	}
	equal(t, goetl.Looks("rows.json", []byte(`[{"job": {"content": 1}}]`)), false)
}

var samples = []string{
	jobOf(fromPostgres(`"column": ["a", "'${x}' || b"], "trimChar": true, "split": {"key": "a", "timeAccuracy": "day", "range": {"type": "time", "left": "2020-01-01", "right": "2021-01-01"}},`),
		upsert("on conflict (id) do update set a = excluded.a"), `"speed": {"channel": 2, "byte": 7}, "retry": {"type": "forever", "strategy": {"wait": "1s"}, "ignoreOneByOneError": true}`),
	jobOf(database("mysqlreader", "tcp(h)/d", `"querySql": ["select 1", "select 2"],`), file("csvwriter", `"path": ["a", "b.gz"], "hasHeader": true, "header": ["a,b"], "delimiter": "\t"`), ""),
	jobOf(fromPostgres(`"split": {"key": "a", "range": {"type": "bigInt", "left": "9", "right": "1"}},`),
		file("xlsxwriter", `"xlsxs": [{"path": "a.xlsx", "sheets": ["A", "B"]}, {"path": "b.xlsx", "sheets": ["A"]}], "sheetRow": 5, "column": [{"index": "AB", "type": "time", "format": "d MMM yy 'o''clock' H"}]`), ""),
	jobOf(file("csvreader", `"path": ["a.zip"], "startRow": 2, "comment": "#", "nullFormat": "\\N"`), file("csvwriter", `"path": ["b.csv"], "compress": "gz", "encoding": "gbk"`), ""),
}

func TestStepsSurviveSaving(t *testing.T) {
	for _, sample := range samples {
		f := read(t, sample)
		text, _, err := yamljob.Write(f)
		if err != nil || strings.Contains(string(text), "p%40ss") {
			t.Fatalf("%v:\n%s", err, text)
		}
		back, err := yamljob.Read("j.yaml", text, yamljob.Config{Lookup: func(string) (string, bool) { return password, true }})
		if err != nil {
			t.Fatalf("%v:\n%s", err, text)
		}
		for i, step := range back.Steps {
			step.Copy.Secrets = nil
			equal(t, step.Copy, f.Steps[i].Copy)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, sample := range samples {
		f.Add([]byte(sample))
	}
	f.Add([]byte(jobOf(database("sqlite3reader", "a.db", ""), database("sqlite3writer", "a.db", `"preSql": ["delete from t"],`), "")))
	f.Add([]byte(jobOf(database("oraclereader", `connectString="h:1/x"`, ""), database("db2writer", "HOSTNAME=h;PORT=1;DATABASE=d", ""), "")))
	f.Fuzz(func(t *testing.T, text []byte) {
		file, err := goetl.Read("j.json", text, nil)
		if located, ok := errors.AsType[*jobfile.Error](err); err != nil && (!ok || located.Line < 1 || located.Column < 1) {
			t.Fatalf("no position in %v", err)
		} else if err == nil && len(file.Steps) == 0 {
			t.Fatal("no steps")
		}
	})
}
