package sqlite

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"github.com/decantdb/decant/batch"
	"github.com/decantdb/decant/batch/batchtest"
	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// create returns a new file, and a connection that has run sql on it.
func create(t testing.TB, sql string) (path string, db *sqlite3.Conn) {
	path = filepath.Join(t.TempDir(), "t.db")
	db, err := sqlite3.Open(path)
	check(t, err)
	t.Cleanup(func() { _ = db.Close() })
	check(t, db.Exec("PRAGMA synchronous = OFF; "+sql))
	return path, db
}

// snapshotOf returns a snapshot, and a request for all of its table t.
func snapshotOf(t testing.TB, path string) (*snapshot, endpoint.ReadRequest) {
	source, err := openSource(t.Context(), endpoint.Address{Path: path})
	check(t, err)
	defer source.Close()
	s, err := source.Snapshot(t.Context(), endpoint.SnapshotOptions{Tables: []endpoint.Relation{{Name: catalog.Name{Name: "t"}}}})
	check(t, err)
	t.Cleanup(func() { _ = s.Close() })
	request := endpoint.ReadRequest{Table: s.Catalog().Tables[0], Limit: batch.Limit{Rows: 100}}
	for _, c := range request.Table.Columns {
		request.Fields = append(request.Fields, batch.Field{Name: c.Name, Type: catalog.Type{Kind: catalog.Dynamic}})
	}
	return s.(*snapshot), request
}

// rowsOf reads chunks, which must all be taken from the pages, or else none.
func rowsOf(t *testing.T, s *snapshot, request endpoint.ReadRequest, fromPages bool, chunks ...endpoint.Chunk) (rows []string, _ error) {
	t.Helper()
	for _, request.Chunk = range chunks {
		r, err := s.Read(t.Context(), request)
		if err != nil {
			return nil, err
		}
		if (r.(*reader).pages != nil) != fromPages {
			t.Errorf("from the pages: %t, want %t", !fromPages, fromPages)
		}
		err = endpoint.Each(r, func(b *batch.Batch) error {
			for i := range b.Len() {
				var row strings.Builder
				for _, c := range b.Columns {
					fmt.Fprintf(&row, "%t %q ", c.IsNull(i), c.Bytes(i))
				}
				rows = append(rows, row.String())
			}
			return nil
		})
		if err = errors.Join(err, r.Close()); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

var whole, throughSQL = endpoint.Chunk{}, endpoint.Chunk{Where: "1"}

func randomValue(r *rand.Rand, pageSize int) string {
	switch r.IntN(8) {
	case 0:
		return []string{"NULL", "0", "1", "''", "x''", "-0.0", "9e999", "-9e999", "2.0", "'a' || char(0) || 'b'", "CAST(x'ff' AS TEXT)", "'12'"}[r.IntN(12)]
	case 1, 2:
		return fmt.Sprint(int64(r.Uint64()) >> r.IntN(64))
	case 3:
		return fmt.Sprint(r.NormFloat64() * math.Pow10(r.IntN(40)-20))
	case 4:
		return fmt.Sprintf("x'%016x'", r.Uint64())
	case 5:
		if r.IntN(10) == 0 { // on both sides of the length that fills a page
			return fmt.Sprintf("printf('%%.*c', %d, 'x')", pageSize-r.IntN(150))
		}
	}
	return "'" + strings.Repeat("é", r.IntN(40)) + "'"
}

// randomTable has rows of three ages, gaps that deletes have left, and rowids of all sizes.
func randomTable(r *rand.Rand, pageSize, rows int) string {
	key := []string{"id INTEGER PRIMARY KEY", "id INT PRIMARY KEY", "id INTEGER PRIMARY KEY DESC", "rowid"}[r.IntN(4)]
	sql := []string{fmt.Sprintf(`PRAGMA page_size = %d; PRAGMA auto_vacuum = %d; BEGIN; CREATE TABLE other (a);
		CREATE TABLE t (a, v AS (1) VIRTUAL, %s, f DOUBLE, s REAL AS (length(a)) STORED, n DECIMAL(9, 2), p "floating point", x TEXT)`, pageSize, r.IntN(2), key)}
	columns := []string{"a", "f", "n", "p", "x"}
	for _, added := range []string{"b", "c REAL DEFAULT 7", "d TEXT DEFAULT 5"} {
		for range rows / 3 {
			values := []string{fmt.Sprint(int64(r.Uint64()) >> r.IntN(64))}
			for range columns {
				values = append(values, randomValue(r, pageSize))
			}
			sql = append(sql, fmt.Sprintf("INSERT OR IGNORE INTO t (_rowid_, %s) VALUES (%s)", strings.Join(columns, ", "), strings.Join(values, ", ")))
		}
		sql, columns = append(sql, "ALTER TABLE t ADD "+added), append(columns, added[:1])
	}
	return strings.Join(sql, "; ") + fmt.Sprintf("; INSERT OR IGNORE INTO t (_rowid_) VALUES (%d), (%d); DELETE FROM t WHERE _rowid_ %% 5 = 0; COMMIT", int64(math.MinInt64), int64(math.MaxInt64))
}

func withoutVirtual(request endpoint.ReadRequest) endpoint.ReadRequest {
	request.Fields = slices.DeleteFunc(slices.Clone(request.Fields), func(f batch.Field) bool { return f.Name == "v" })
	return request
}

func TestPagesGiveWhatSQLiteGives(t *testing.T) {
	for seed := range uint64(12) {
		r, pageSize := rand.New(rand.NewPCG(seed, 0)), []int{512, 1024, 4096, 65536}[seed%4]
		path, db := create(t, randomTable(r, pageSize, 900))
		if seed%3 == 1 {
			_, err := db.FileControl("main", sqlite3.FCNTL_RESERVE_BYTES, 12)
			check(t, errors.Join(err, db.Exec("VACUUM")))
		}
		s, request := snapshotOf(t, path)
		_, err := rowsOf(t, s, request, false, whole)
		check(t, err)

		request = withoutVirtual(request)
		r.Shuffle(len(request.Fields), func(i, j int) { request.Fields[i], request.Fields[j] = request.Fields[j], request.Fields[i] })
		want, err := rowsOf(t, s, request, false, throughSQL)
		check(t, err)
		chunks, err := s.Split(t.Context(), request.Table, 7)
		check(t, err)
		for _, chunks := range [][]endpoint.Chunk{{whole}, chunks} {
			if got, err := rowsOf(t, s, request, true, chunks...); err != nil || len(want) < 500 || !slices.Equal(got, want) {
				t.Errorf("seed %d, %d chunks: %d rows are not SQLite's %d: %v", seed, len(chunks), len(got), len(want), err)
			}
		}
	}
}

func TestSQLiteReadsWhatIsNoPlainTable(t *testing.T) {
	for _, sql := range []string{
		"PRAGMA encoding = 'UTF-16'; CREATE TABLE t (a); INSERT INTO t VALUES ('é')",
		"CREATE TABLE t (a PRIMARY KEY) WITHOUT ROWID; INSERT INTO t VALUES ('é')",
		"PRAGMA journal_mode = WAL; CREATE TABLE t (a); INSERT INTO t VALUES ('old'); PRAGMA wal_checkpoint; UPDATE t SET a = 'é'",
	} {
		path, _ := create(t, sql)
		s, request := snapshotOf(t, path)
		if got, err := rowsOf(t, s, request, false, whole); err != nil || !slices.Equal(got, []string{`false "té" `}) {
			t.Errorf("%s: got %q, %v", sql, got, err)
		}
	}
}

func TestACheckpointLeavesThePagesOfASnapshot(t *testing.T) {
	path, db := create(t, "PRAGMA journal_mode = WAL; CREATE TABLE t (a); "+
		"WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 5000) INSERT INTO t SELECT 1 FROM n; PRAGMA wal_checkpoint(TRUNCATE)")
	s, request := snapshotOf(t, path)
	r, err := s.Read(t.Context(), request)
	check(t, err)
	defer r.Close()
	check(t, db.Exec("PRAGMA busy_timeout = 0; UPDATE t SET a = 2; PRAGMA wal_checkpoint(PASSIVE); PRAGMA wal_checkpoint(TRUNCATE)"))
	var sum int64
	check(t, endpoint.Each(r, func(b *batch.Batch) error {
		for i := range b.Len() {
			sum += b.Columns[0].Cell(i).Int()
		}
		return nil
	}))
	if sum != 5000 || r.(*reader).pages == nil {
		t.Errorf("the sum is %d, from the pages: %t", sum, r.(*reader).pages != nil)
	}
}

func TestDamagedPagesGiveAnErrorOrSQLitesRows(t *testing.T) {
	const pageSize = 512
	r := rand.New(rand.NewPCG(1, 0))
	path, _ := create(t, randomTable(r, pageSize, 300))
	s, request := snapshotOf(t, path)
	request = withoutVirtual(request)
	chunks, err := s.Split(t.Context(), request.Table, 3)
	check(t, err)
	sound, err := os.ReadFile(path)
	check(t, err)
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	check(t, err)
	defer file.Close()
	var refused, compared int
	for range 400 {
		// Half of the damage is to the headers of pages.
		at := pageSize*(3+r.IntN(len(sound)/pageSize-3)) + r.IntN([]int{16, pageSize}[r.IntN(2)])
		_, err := file.WriteAt([]byte{byte(r.Uint32())}, int64(at))
		check(t, err)
		c, err := s.Get(t.Context())
		check(t, errors.Join(err, c.db.ReleaseMemory()))
		s.Put(c)
		want, errSQL := rowsOf(t, s, request, false, throughSQL)
		if got, err := rowsOf(t, s, request, true, chunks...); err != nil {
			refused++
		} else if errSQL == nil {
			if compared++; !slices.Equal(got, want) {
				t.Errorf("byte %d: %d rows are not SQLite's %d", at, len(got), len(want))
			}
		}
		_, err = file.WriteAt(sound[at:at+1], int64(at))
		check(t, err)
	}
	if refused == 0 || compared == 0 {
		t.Errorf("%d were refused and %d compared", refused, compared)
	}
}

func TestManyRowsAreEstimated(t *testing.T) {
	for rows, within := range map[int64]int64{0: 0, 5000: 0, 3 * countedRows: countedRows / 2} {
		path, _ := create(t, fmt.Sprintf(`CREATE TABLE t (a); WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT %d)
			INSERT INTO t SELECT zeroblob(i / 5000) FROM n`, rows))
		_, request := snapshotOf(t, path)
		if got := request.Table.Rows; got < rows-within || got > rows+within || within > 0 && got == rows {
			t.Errorf("%d rows are taken for %d", rows, got)
		}
	}
}

// decodePages reads the sample from a file.
func decodePages(t testing.TB) func() error {
	c, fill := sampleTable(t)
	path := filepath.Join(t.TempDir(), "t.db")
	check(t, errors.Join(fill(), c.db.Exec("CREATE TABLE t AS "+selectSample+"; COMMIT"), c.db.Backup("main", path)))
	s, request := snapshotOf(t, path)
	request.Limit = batch.Limit{}
	read, err := s.Read(t.Context(), request)
	check(t, err)
	t.Cleanup(func() { _ = read.Close() })
	r := read.(*reader)
	return batchtest.Decoder(t, func() (*batch.Batch, error) {
		r.ended, r.pages.path, r.pages.passed = false, r.pages.path[:0], false
		if err := r.pages.descend(s.layouts["t"].root, math.MaxInt64); err != nil {
			return nil, err
		}
		return r.Next()
	}, batchtest.Sample(t, batchtest.Fields()))
}
