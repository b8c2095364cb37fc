// Package importxml tests the jobs of sqltomongodb, from their files to a real MongoDB.
package importxml

import (
	"bytes"
	"encoding/pem"
	"errors"
	"fmt"
	"html"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pavlo-v-chernykh/keystore-go/v4"
	"go.mongodb.org/mongo-driver/v2/bson"

	_ "github.com/decantdb/decant/db/mongodb"
	_ "github.com/decantdb/decant/db/mysql"
	_ "github.com/decantdb/decant/db/postgres"
	_ "github.com/decantdb/decant/db/sqlite"
	_ "github.com/decantdb/decant/file/all"
	"github.com/decantdb/decant/internal/cli"
	"github.com/decantdb/decant/internal/testdb"
	"github.com/decantdb/decant/internal/testdb/mongotest"
)

// A job is a folder with the two files.
type job struct {
	*testing.T
	folder string
	source *testdb.DB
	target *mongotest.DB
}

func newJob(t *testing.T, e testdb.Engine, script string) *job {
	j := &job{T: t, folder: t.TempDir(), target: mongotest.New(t), source: testdb.New(t, e)}
	j.source.Exec(t, script)
	source := "{url: 'jdbc:sqlite:" + strings.TrimPrefix(j.source.URL, "sqlite:") + "'}"
	if u, _ := url.Parse(j.source.URL); e != testdb.SQLite {
		password, _ := u.User.Password()
		driver := strings.Replace(string(e), "postgres", "postgresql", 1)
		source = fmt.Sprintf("{url: 'jdbc:%s://%s%s?tcpKeepAlive=true', username: %q, password: %q}", driver, u.Host, u.Path, u.User.Username(), password)
	}
	j.write("application.yml", fmt.Sprintf(`
sql:
  migration: {configuration: import.xml, stopOnError: true}
  batchsize: 4
  result: {limit: -1, offset: 0}
mongodb.timeout: {connection: 10000, read: 60000}
user.timezone: Europe/Berlin
spring:
  datasource: %s
  data.mongodb.uri: %s
`, source, j.target.URL))
	return j
}

func onEach(t *testing.T, test func(t *testing.T, e testdb.Engine)) {
	for _, e := range testdb.Engines {
		t.Run(string(e), func(t *testing.T) {
			t.Parallel()
			test(t, e)
		})
	}
}

func (j *job) write(name, text string) string {
	path := filepath.Join(j.folder, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		j.Fatal(err)
	}
	return path
}

// mapping takes each column as SOURCE FIELD TYPE, and any further attributes.
func (j *job) mapping(collection, sql string, columns ...string) {
	text := fmt.Sprintf("<entity targetCollection=%q sourceSql=\"%s\">\n", collection, html.EscapeString(sql))
	for _, column := range columns {
		words := strings.Fields(column)
		text += fmt.Sprintf("<column sourceColumn=%q targetField=%q type=%q %s/>\n", words[0], words[1], words[2], strings.Join(words[3:], " "))
	}
	j.write("import.xml", text+"</entity>")
}

// decant runs a command on a file of the job, and returns all that it prints.
func (j *job) decant(code int, command, file string, flags ...string) string {
	j.Helper()
	var out, errs bytes.Buffer
	if got := cli.Run(j.Context(), append([]string{command, filepath.Join(j.folder, file)}, flags...), &out, &errs); got != code {
		j.Fatalf("decant %s %s: exit code %d, want %d\n%s%s", command, flags, got, code, &out, &errs)
	}
	return out.String() + errs.String()
}

func (j *job) expect(collection string, documents ...string) {
	j.Helper()
	if diff := cmp.Diff(mongotest.Canonical(j, documents...), j.target.Documents(j, collection)); diff != "" {
		j.Errorf("%s:\n%s", collection, diff)
	}
}

func TestDocumentsHaveThatToolsShape(t *testing.T) {
	const mail = "Content-Type: text/plain\n\nhi"
	onEach(t, func(t *testing.T, e testdb.Engine) {
		types, content := strings.NewReplacer(), fmt.Sprintf("x'%x'", mail)
		if e == testdb.Postgres {
			types, content = strings.NewReplacer("blob", "bytea", "datetime", "timestamp"), fmt.Sprintf(`'\x%x'`, mail)
		}
		j := newJob(t, e, types.Replace(`CREATE TABLE ticket (nr int PRIMARY KEY, price decimal(6,2), n int, digits varchar(9), tags text, day date, seen datetime(3), doc text, mail blob);`)+`
			INSERT INTO ticket VALUES (1, 2.25, 7, '-12', 'a;;b;;', '2024-07-01', '2024-01-02 03:04:05.678', '<r id="7">hi</r>', `+content+`);
			INSERT INTO ticket (nr) VALUES (2); INSERT INTO ticket (nr, n) VALUES (3, 0)`)
		j.mapping("Tickets", "select t.*, n > 0 as b from ticket t", `NR _id string pk="true"`, "price a.price string", "n n integer", "n big long", "n flag integertoboolean", "b on boolean",
			"digits digits stringtointeger", `tags tags stringtoarray arrayDelimiter=";"`, "day day date", "seen seen timestamp", "doc doc xmltojson",
			"mail inline blob", "mail text mimemessagetextblob")
		if plan := j.decant(0, "plan", "import.xml"); !strings.Contains(plan, "Europe/Berlin") {
			t.Errorf("the plan does not name the zone:\n%s", plan)
		}
		j.decant(0, "run", "import.xml")
		const nulls = `"digits": null, "tags": null, "day": null, "seen": null, "doc": null, "inline": null, "text": null}`
		j.expect("Tickets", `{"_id": "1", "a.price": "2.25", "n": 7, "big": {"$numberLong": "7"}, "flag": true, "on": true, "digits": -12, "tags": ["a", "", "b"],
			"day": {"$date": "2024-06-30T22:00:00Z"}, "seen": {"$date": "2024-01-02T02:04:05.678Z"}, "doc": "{\"r\":{\"id\":7,\"content\":\"hi\"}}",
			"inline": {"$binary": {"base64": "Q29udGVudC1UeXBlOiB0ZXh0L3BsYWluCgpoaQ==", "subType": "00"}}, "text": "hi"}`,
			`{"_id": "2", "a.price": null, "n": null, "big": null, "flag": null, "on": null, `+nulls,
			`{"_id": "3", "a.price": null, "n": 0, "big": {"$numberLong": "0"}, "flag": false, "on": false, `+nulls)
		if indexes := j.target.Indexes(t, "Tickets"); len(indexes) != 1 {
			t.Errorf("indexes: %s", indexes)
		}
		j.decant(0, "verify", "application.yml")

		j.mapping("mails", "select * from ticket where nr < 3", "nr _id integer", `mail raw blob gridfs="true" gridfsIdSourceColumn="nr"`)
		j.decant(0, "run", "application.yml")
		j.expect("mails", `{"_id": 1, "raw": "1"}`, `{"_id": 2, "raw": null}`)
		var file bytes.Buffer
		if _, err := j.target.Mongo.GridFSBucket().DownloadToStream(t.Context(), "1", &file); err != nil || file.String() != mail {
			t.Errorf("the file is %q: %v", &file, err)
		}
		j.decant(0, "verify", "import.xml")
	})
}

const eleven = "CREATE TABLE t (id int PRIMARY KEY, s varchar(9)); INSERT INTO t (id) VALUES (1), (2), (3), (4), (5), (6), (7), (8), (9), (10), (11)"

func ids(from, to int) (documents []string) {
	for id := from; id <= to; id++ {
		documents = append(documents, fmt.Sprintf(`{"_id": %d}`, id))
	}
	return documents
}

func TestPagedQueriesGiveEachRowOnce(t *testing.T) {
	const numbered, ordered = "select * from (select t.*, row_number() over (order by id desc) rn from t) x where ", "select * from t order by id desc "
	onEach(t, func(t *testing.T, e testdb.Engine) {
		j := newJob(t, e, eleven)
		own := ordered + "limit {offset}, {limit}"
		if e == testdb.Postgres {
			own = ordered + "offset {offset} rows fetch next {limit} rows only"
		}
		for i, sql := range []string{
			numbered + "rn > {offset} and rn <= {limit}", numbered + "rn > {offset} and rn <= {offset} + 4", own,
			ordered + "limit {limit} offset {offset}", ordered + "limit 4 offset {offset}", ordered + "limit {limit}", ordered,
		} {
			all, part := fmt.Sprint("all", i), fmt.Sprint("part", i)
			j.mapping(all, sql, "id _id integer")
			j.decant(0, "run", "import.xml", "--sql.result.offset=1")
			j.expect(all, ids(1, 10)...)
			j.mapping(part, sql, "id _id integer")
			j.decant(0, "run", "import.xml", "--sql.result.offset=2", "--sql.result.limit=5")
			j.expect(part, ids(5, 9)...)
		}
	})
}

func TestDocumentsAreAdded(t *testing.T) {
	j := newJob(t, testdb.SQLite, eleven)
	j.mapping("t", "select id from t where id < 3", "id n integer")
	j.decant(0, "run", "import.xml")
	j.decant(0, "run", "import.xml")
	var first struct {
		ID bson.ObjectID `bson:"_id"`
	}
	if err := j.target.Mongo.Collection("t").FindOne(t.Context(), bson.D{}).Decode(&first); err != nil || j.target.Count(t, "t") != 4 {
		t.Errorf("%v: %s", err, j.target.Documents(t, "t"))
	}
}

func TestStopOnError(t *testing.T) {
	t.Chdir(t.TempDir())
	j := newJob(t, testdb.SQLite, eleven+"; UPDATE t SET s = id; UPDATE t SET s = 'seven' WHERE id = 7")
	j.mapping("t", "select s from t", "s _id stringtointeger")
	j.target.Insert(t, "t", `{"_id": 2}`)
	j.decant(1, "run", "import.xml")
	j.expect("t", `{"_id": 2}`)
	j.decant(3, "run", "import.xml", "--sql.migration.stopOnError=false")
	j.expect("t", slices.Concat(ids(1, 6), ids(8, 11))...)
	var kept string
	paths, _ := filepath.Glob("rejects/*")
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		kept += string(text)
	}
	if !strings.Contains(kept, "seven") {
		t.Errorf("the rejects %s lack the bad row: %s", paths, kept)
	}
}

func TestTheURLsSchema(t *testing.T) {
	j := newJob(t, testdb.Postgres, eleven+"; CREATE SCHEMA other; CREATE TABLE other.t AS SELECT 99 AS id")
	j.mapping("t", "select id from t", "id _id integer")
	u, _ := url.Parse(j.source.URL)
	j.decant(0, "run", "import.xml", "--spring.datasource.url=jdbc:postgresql://"+u.Host+u.Path+"?currentSchema=other")
	j.expect("t", ids(99, 99)...)
}

func TestALoginOverTLS(t *testing.T) {
	const password, storePassword = "p@ss/w%rd secret", "store secret"
	j := newJob(t, testdb.SQLite, eleven)
	testdb.Require(t, "throwaway mongodb", "DECANT_TEST_MONGODB_SOCKET")
	trusting := func(name string) string {
		text, err := os.ReadFile(filepath.Join(os.Getenv("DECANT_TEST_TLS_DIR"), name))
		if err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		block, _ := pem.Decode(text)
		store, entry := keystore.New(), keystore.TrustedCertificateEntry{Certificate: keystore.Certificate{Type: "X509", Content: block.Bytes}}
		if err := errors.Join(store.SetTrustedCertificateEntry("ca", entry), store.Store(&out, []byte(storePassword))); err != nil {
			t.Fatal(err)
		}
		return j.write(name+".jks", out.String())
	}
	u, _ := url.Parse(j.target.User(t, password, "readWrite"))
	j.write("application-tls.yml", fmt.Sprintf(`
mongodb.ssl: {enabled: true, tlsversions: TLSv1.2, ciphersuites: TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256}
spring.data.mongodb: {uri: "", host: localhost, port: %s, database: %s, username: %s, password: "${MONGO_PASSWORD}"}`, u.Port(), j.target.Name, u.User.Username()))
	t.Setenv("MONGO_PASSWORD", password)
	t.Setenv("JAVA_OPTS", fmt.Sprintf("-Dspring.profiles.active=tls -Djavax.net.ssl.trustStore=%q -Djavax.net.ssl.trustStorePassword=%q", trusting("ca.pem"), storePassword))
	j.mapping("t", "select id from t limit {limit} offset {offset}", "id _id integer")

	refusal := j.decant(1, "run", "import.xml", "--javax.net.ssl.trustStore="+trusting("other-ca.pem"))
	if !strings.Contains(refusal, "unknown authority") {
		t.Errorf("with another CA: %s", refusal)
	}
	shown := refusal + j.decant(0, "plan", "import.xml", "--json") + j.decant(0, "run", "import.xml", "--verbose")
	j.expect("t", ids(1, 11)...)

	saved := filepath.Join(j.folder, "saved.yaml")
	shown += j.decant(0, "run", "import.xml", "--save-job", saved)
	if text, err := os.ReadFile(saved); err != nil || strings.Contains(shown+string(text), "secret") {
		t.Errorf("%v, or a password is shown:\n%s\n%s", err, shown, text)
	}
	j.target.Run(t, `{"drop": "t"}`)
	t.Setenv("TARGET_PASSWORD", password)
	t.Setenv("TARGET_TLSCAFILEPASSWORD", storePassword)
	j.decant(0, "run", "saved.yaml")
	j.expect("t", ids(1, 11)...)
}
