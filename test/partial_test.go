package test

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/job"
)

const library = `CREATE TABLE author (id int PRIMARY KEY, name varchar(20) NOT NULL, secret varchar(20), CONSTRAINT one_secret UNIQUE (secret));
	CREATE TABLE book (id int PRIMARY KEY, author_id int, title varchar(30) NOT NULL, price decimal(6,2), copies int, worth decimal(10,2) GENERATED ALWAYS AS (price * copies) STORED,
	  CONSTRAINT written FOREIGN KEY (author_id) REFERENCES author (id), CONSTRAINT priced CHECK (price > 0), CONSTRAINT stocked CHECK (copies >= 0));
	CREATE UNIQUE INDEX by_title ON book (title); CREATE INDEX by_stock ON book (copies, title);
	INSERT INTO author VALUES (1, 'Ada', 'x'), (2, 'Bo', 'y');
	INSERT INTO book (id, author_id, title, price, copies) VALUES (1, 1, 'One', 2.25, 3), (2, 2, 'Two', 10.75, 1), (3, 1, 'a=b, c', 5.25, NULL);`

func onAllRoutes(t *testing.T, test func(t *testing.T, from, to testdb.Engine)) {
	routes(t, testdb.Engines, testdb.Engines, test)
}

func TestChosenColumnsKeepTheirKeys(t *testing.T) {
	onAllRoutes(t, func(t *testing.T, from, to testdb.Engine) {
		source, target := database(t, from, library), testdb.New(t, to)
		j := decant.Job{Verify: true, TableFlags: flags("--columns", "author=-secret", "--columns", "book=id:nr, author_id, TITLE, price, worth, 'a:b, c':origin, id * 2:twice")}
		report := mustCopy(t, source, target, j)
		mustVerify(t, source, target, j)
		expect(t, target, "SELECT * FROM author ORDER BY id", "1|Ada", "2|Bo")
		expect(t, target, "SELECT nr, title, worth, origin, twice FROM book ORDER BY nr", "1|One|6.75|a:b, c|2", "2|Two|10.75|a:b, c|4", "3|a=b, c|NULL|a:b, c|6")
		accepts(t, target, "INSERT INTO book (nr, author_id, title, price) VALUES (4, 1, 'Four', 1)")
		for _, values := range []string{"1, 1, 'key', 1", "5, 9, 'parent', 1", "5, 1, 'One', 1", "5, 1, 'check', 0"} {
			refuses(t, target, "INSERT INTO book (nr, author_id, title, price) VALUES ("+values+")")
		}
		listed := subjects(report.Plan.NotCarried)
		for _, want := range []string{"index book.by_stock", "check book.stocked", "generation of column book.worth"} {
			equal(t, want+" is listed", slices.Contains(listed, want), true)
		}
	})
}

func TestWhatGoesWithAColumn(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source, target := database(t, e, library+"CREATE VIEW names AS SELECT name FROM author; CREATE VIEW ids AS SELECT id FROM author"), testdb.New(t, e)
		report := mustCopy(t, source, target, decant.Job{PerTable: []job.Table{{Name: "author", Columns: []string{"-id"}}}})
		for _, want := range []string{"foreign key book.written", "view ids"} {
			want = strings.Replace(want, "book.written", map[bool]string{true: "book", false: "book.written"}[e == testdb.SQLite], 1)
			equal(t, want+" is listed", slices.ContainsFunc(subjects(report.Plan.NotCarried), func(s string) bool { return strings.HasPrefix(s, want) }), true)
		}
		expect(t, target, "SELECT * FROM names ORDER BY 1", "Ada", "Bo")
		accepts(t, target, "INSERT INTO book (id, author_id, title) VALUES (9, 9, 'orphan')")
	})
}

// A filter means the source's column, even where an expression has taken its name.
func TestAnExpressionInAColumnsPlace(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source, target := database(t, e, library), testdb.New(t, testdb.Postgres)
		mustCopy(t, source, target, decant.Job{Tables: []string{"author"}, Verify: true, TableFlags: flags(
			"--columns", "*, 'hidden':secret, name:who, name:again, current_timestamp:loaded", "--where", "author.secret = 'x' -- only Ada")})
		expect(t, target, "SELECT id, who, secret, again, loaded IS NOT NULL FROM author", "1|Ada|hidden|Ada|t")
		expect(t, target, "SELECT string_agg(column_name, ' ' ORDER BY ordinal_position) FROM information_schema.columns WHERE table_name = 'author'", "id who secret again loaded")
	})
}

func TestChosenRows(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source, folder := shelves(t, e), t.TempDir()
		target := testdb.New(t, e)
		j := decant.Job{Jobs: 3, ChunkBytes: 8 << 10, Verify: true, PerTable: []job.Table{
			{Name: "here", Where: "id < 10 OR id = 1000", Target: "few"},
			{Name: "there", Columns: []string{"row_number() OVER (ORDER BY id):n"}},
		}}
		mustCopy(t, source, target, j)
		expect(t, target, "SELECT id FROM few ORDER BY id", "0", "2", "4", "6", "8", "1000")
		expect(t, target, "SELECT count(*) - count(DISTINCT n) FROM there", "0")

		path := filepath.Join(folder, "top.csv")
		mustMove(t, source.URL, path, decant.Job{Tables: []string{"here"}, ChunkBytes: 8 << 10, Verify: true,
			TableFlags: flags("--columns", "id", "--where", "id <= 100", "--order-by", "id DESC", "--limit", "3")})
		equal(t, "the file", contentOf(t, path), "id\n100\n98\n96\n")

		sample := testdb.New(t, testdb.SQLite)
		mustCopy(t, source, sample, decant.Job{Verify: true, TableFlags: flags("--limit", "*=5", "--limit", "there=2")})
		expect(t, sample, "SELECT count(*) FROM here; SELECT count(*) FROM there", "5", "2")
	})
}

func TestPartOfAPartitionedTable(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.Postgres, `CREATE TABLE t (id int PRIMARY KEY, n int) PARTITION BY RANGE (id);
		CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (5); CREATE TABLE high PARTITION OF t DEFAULT; INSERT INTO t SELECT n, n FROM generate_series(1, 9) n`)
	for _, to := range []testdb.Engine{testdb.Postgres, testdb.SQLite} {
		filtered, cut := testdb.New(t, to), testdb.New(t, to)
		mustCopy(t, source, filtered, decant.Job{Verify: true, TableFlags: flags("--where", "t.n % 2 = 0")})
		expect(t, filtered, "SELECT id FROM t ORDER BY 1", "2", "4", "6", "8")
		equal(t, "tables", len(tablesOf(t, filtered)), map[testdb.Engine]int{testdb.Postgres: 3, testdb.SQLite: 1}[to])
		mustCopy(t, source, cut, decant.Job{Verify: true, TableFlags: flags("--columns", "n", "--order-by", "abs(id - 4.4)", "--limit", "2")})
		expect(t, cut, "SELECT * FROM t ORDER BY 1", "4", "5")
	}
}

func TestPartsGoThroughAPackage(t *testing.T) {
	t.Parallel()
	source, folder, target := database(t, testdb.Postgres, library), newPackage(t), testdb.New(t, testdb.Postgres)
	mustMove(t, source.URL, folder, decant.Job{Verify: true, Tables: []string{"*"}, TableFlags: flags("--columns", "author=-secret", "--query", "dear=SELECT id, price FROM book WHERE price > 6")})
	if strings.Contains(contentOf(t, folder, "manifest.json"), `"one_secret"`) {
		t.Error("the package has a key on a column that it lacks")
	}
	mustMove(t, folder, target.URL, decant.Job{Verify: true, TableFlags: flags("--columns", "book=id,author_id,title:name,7:shelf", "--limit", "book=2")})
	expect(t, target, "TABLE book; TABLE dear", "1|1|One|7", "2|2|Two|7", "2|10.75")
	refuses(t, target, "INSERT INTO book VALUES (3, 9, 'orphan')")
}

func TestPartOfAFile(t *testing.T) {
	t.Parallel()
	path, target := putFile(t, filepath.Join(t.TempDir(), "t.csv"), "Order No,skip,sum\n1,x,2.5\n2,y,3.5\n3,z,4.5\n"), testdb.New(t, testdb.Postgres)
	mustMove(t, path, target.URL, decant.Job{Verify: true, TableFlags: flags("--columns", "sum, Order No:id, 'it''s':a, -1.50:b, true:c, NULL:d", "--limit", "2")})
	expect(t, target, "SELECT sum * 2, id + 1, a, b, c, d FROM t", "5.0|2|it's|-1.50|t|NULL", "7.0|3|it's|-1.50|t|NULL")
	for want, given := range map[string][]job.TableFlag{
		"--where needs a source that has SQL": flags("--where", "sum > 3"), "--query needs": flags("--query", "q=SELECT 1"), "needs a database": flags("--columns", "sum * 2:x"),
	} {
		_, err := tryMove(t, path, target.URL, decant.Job{TableFlags: given})
		wantError(t, err, want)
	}
}

// SQL that fails must do so before the old rows go.
func TestWrongOptionsTouchNothing(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source, target := database(t, e, people+"CREATE TABLE other (id int)"), database(t, testdb.SQLite, people+"INSERT INTO person VALUES (1, 'a', 1)")
		for _, c := range []struct {
			want  string
			given []job.TableFlag
		}{
			{"nope", flags("--where", "person=nope > 1")},
			{"--where", flags("--where", "person=id = 1) OR (id = 2")},
			{"nope", flags("--order-by", "person=nope")},
			{"not by their positions", flags("--order-by", "person=age, 2 DESC")},
			{"nope", flags("--split-where", "person=nope = 1")},
			{`no column "nope"`, flags("--columns", "person=id,nope")},
			{`no column "nope"`, flags("--columns", "person=-nope")},
			{"nope", flags("--columns", "person=id,nope + 1:age")},
			{"as a --query", flags("--columns", "person=count(*):id")},
			{"two columns named", flags("--columns", "person=id,age:id")},
			{`no column "nope"`, flags("--split-by", "person=nope")},
			{"low value comes first", flags("--split-by", "person=id", "--split-bounds", "person=9..1")},
			{"do not go together", flags("--split-by", "person=id", "--limit", "person=1")},
			{"what becomes of the others", flags("--columns", "person=id,-age")},
			{"lost or doubled", flags("--split-where", "person=current_timestamp > '2020-01-01'")},
			{"only the rows that --since reads", flags("--columns", "person=id,rank() OVER (ORDER BY id):age", "--since", "person=id")},
			{"given twice", flags("--where", "person=id > 1", "--where", "person=id < 9")},
			{"must start with TABLE=", flags("--where", "id > 1")},
			{`"persons" is not one of`, flags("--where", "persons=id > 1")},
		} {
			_, err := tryCopy(t, source, target, decant.Job{IfExists: job.Truncate, TableFlags: c.given})
			if wantError(t, err, c.want); errors.As(err, new(*decant.StoppedError)) {
				t.Errorf("%v was found late: %v", c.given, err)
			}
		}
		expect(t, target, allPeople, "1|a|1")
	})
}

func TestAPartialCopyResumes(t *testing.T) {
	onEach(t, testdb.Engines, func(t *testing.T, e testdb.Engine) {
		source, target := shelves(t, e), testdb.New(t, testdb.Postgres)
		j := inChunks
		j.TableFlags = flags("--where", "*=id % 3 > 0", "--columns", "*=note,id + 0:id")
		_ = cutOff(t, source, target, j, 3)
		other := j
		other.Resume, other.TableFlags = true, nil
		_, err := tryCopy(t, source, target, other)
		wantRefusal(t, err, "--where")
		source.Exec(t, "DELETE FROM here WHERE id = 2; DELETE FROM there WHERE id = 1")
		resume(t, source, target, j)
		mustVerify(t, source, target, j)
		expect(t, target, "SELECT count(*) FROM here", source.Query(t, "SELECT count(*) FROM here WHERE id % 3 > 0")...)
	})
}

func TestAColumnThatNoNumberComparesWithIsRefusedEarly(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.Postgres, "CREATE TABLE t (id int PRIMARY KEY, sum money); INSERT INTO t VALUES (1, 1), (2, 9)")
	target := database(t, testdb.SQLite, "CREATE TABLE t (id int PRIMARY KEY, sum); INSERT INTO t VALUES (7, 7)")
	for _, flag := range []string{"--split-by", "--since"} {
		_, err := tryCopy(t, source, target, decant.Job{IfExists: job.Truncate, TableFlags: flags(flag, "sum")})
		wantError(t, err, flag+": compare sum with a number")
	}
	expect(t, target, "SELECT id FROM t", "7")
}

func TestAFullTextTableIsNeverCut(t *testing.T) {
	t.Parallel()
	source := database(t, testdb.SQLite, "CREATE TABLE doc (id INTEGER PRIMARY KEY, body, secret, size); INSERT INTO doc VALUES (1, 'a', 'x', 1), (2, 'b', 'y', 2)")
	withFullText(t, source, "CREATE VIRTUAL TABLE words USING fts5(body, secret, content='doc', content_rowid=id); INSERT INTO words (words) VALUES ('rebuild')")
	for want, given := range map[string][]job.TableFlag{
		"only be copied whole":  flags("--limit", "*=1"),
		"hold what is left out": flags("--columns", "doc=-secret"),
		"words_data":            flags("--where", "doc=id = 1"),
	} {
		_, err := tryCopy(t, source, testdb.New(t, testdb.SQLite), decant.Job{TableFlags: given})
		wantRefusal(t, err, want)
		target := testdb.New(t, testdb.SQLite)
		mustCopy(t, source, target, decant.Job{TableFlags: given, Excludes: []string{"words_*"}})
		expect(t, target, "SELECT name FROM sqlite_master", "doc")
	}
	mustCopy(t, source, testdb.New(t, testdb.SQLite), decant.Job{TableFlags: flags("--columns", "doc=-size")})
}

func TestAPlanWarnsOfHeirsThatKeepAColumn(t *testing.T) {
	t.Parallel()
	_, report := copied(t, testdb.Postgres, testdb.SQLite, "CREATE TABLE login (id int, secret text); CREATE TABLE admin () INHERITS (login)", decant.Job{TableFlags: flags("--columns", "login=-secret")})
	equal(t, "it warns", strings.Contains(strings.Join(report.Plan.Caveats, " "), "public.admin is copied with all its rows and columns"), true)
}
