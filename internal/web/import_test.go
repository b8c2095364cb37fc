package web

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/decantdb/decant"
	"github.com/decantdb/decant/internal/web/webtest"
	"github.com/decantdb/decant/job"
)

func fileWith(t *testing.T, folder, name, content string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestImportAnUploadWithAnAmbiguousColumn(t *testing.T) {
	site := newSite(t)
	target := site.saveSQLite("shop", "")
	tab := site.open("import?target=shop")
	tab.Shot("import-empty")
	tab.Fill("#source", filepath.Join(t.TempDir(), "missing.csv"))
	tab.WaitText("#preview .banner", "missing.csv")
	tab.Shot("import-error")

	tab.Upload("#files", fileWith(t, t.TempDir(), "visits.csv", "id,guest,day,paid\n9007199254740993,<b>Ada,01/02/2026,9.50\n2,,03/04/2026,120.00\n"))
	tab.WaitText(".doubt", "The column day can be read in two ways")
	tab.WaitText(".grid td", "<b>Ada")
	tab.WaitText(".grid td", "9007199254740993")
	tab.Shot("import-doubt")
	tab.ClickText(".doubt button", "1 February 2026")
	tab.WaitText(".grid .type", "date")
	wantShown(t, tab, ".grid .type", "integer", "text", "date", "decimal")
	tab.Shot("import-preview")
	tab.Click("#tab-review")
	tab.WaitText(".snippet", "visits.csv shop --date-format %d/%m/%Y")
	tab.Shot("import-review")
	tab.ClickText("#start .primary", "Start the import")
	tab.WaitText("#state", "done")
	wantAnswer(t, target, "SELECT id || ' ' || day FROM visits ORDER BY id", "2 2026-04-03", "9007199254740993 2026-02-01")
}

func TestFailedUploadLeavesNoEarlierFileInItsPlace(t *testing.T) {
	site := newSite(t)
	folder := t.TempDir()
	tab := site.open("import")
	wantNoSource := func() { t.Helper(); tab.Until(`document.querySelector("#source").value === ""`) }
	small, large := fileWith(t, folder, "day [1].csv", "n\n17\n"), fileWith(t, folder, "large.csv", "")
	tab.Upload("#files", small)
	tab.WaitText(".grid td", "17")
	if err := os.Truncate(large, maxUpload+1); err != nil {
		t.Fatal(err)
	}
	tab.Upload("#files", large)
	tab.WaitText("#preview .banner", "too much for an upload")
	wantNoSource()

	webtest.Run(tab, "slow down", func(ctx context.Context, _ *chromedp.Target) (network.EmulateNetworkConditionsByRuleResult, error) {
		slow := []*network.Conditions{{DownloadThroughput: -1, UploadThroughput: 200_000}}
		return chromedp.Call(ctx, network.EmulateNetworkConditionsByRule, network.EmulateNetworkConditionsByRuleParams{MatchedNetworkConditions: slow})
	})
	if err := os.Truncate(large, 64<<20); err != nil {
		t.Fatal(err)
	}
	tab.Upload("#files", large)
	tab.Until(`document.querySelector("#preview progress")?.position > 0`)
	tab.Shot("import-uploading")
	tab.Click("#stop-upload")
	tab.WaitText("#preview", "was stopped")
	wantNoSource()
}

func TestAnswerADoubtOfThePlan(t *testing.T) {
	site := newSite(t)
	target := site.saveSQLite("shop", "")
	folder := t.TempDir()
	fileWith(t, folder, "a.csv", "n\n1\n")
	fileWith(t, folder, "b.csv", `"the ""day"""`+"\n01/02/2026\n")
	fileWith(t, folder, "c.csv", "n\n3\n")
	tab := site.open(link("import", "source", folder, "target", "shop"))
	tab.ClickText(".pick .clip", "c")
	tab.Shot("import-folder")
	tab.Click("#tab-review")
	tab.ClickText("#step-review .doubt button", "Text, as it is written")
	tab.Click("#start .primary")
	tab.WaitText("#state", "done")
	wantAnswer(t, target, tableNames, "a", "b")
	wantAnswer(t, target, "SELECT * FROM b", "01/02/2026")
}

func TestPreviewTakesEachAnswer(t *testing.T) {
	site := newSite(t)
	folder := t.TempDir()
	fileWith(t, folder, "a.csv", "price;since\n1,234;2026-03-04\n")
	fileWith(t, folder, "b.csv", "day,since\n01/02/2026,2026-03-04\n")
	for _, c := range []struct {
		pairs []any
		want  string
	}{
		{[]any{"look", "a"}, `data-option="decimal-mark" data-value=","`},
		{[]any{"look", "a", "decimal-mark", ",", "cast", `column "day" to text`}, `"type">decimal`},
		{[]any{"look", "b", "cast", `column "price" to text`, "cast", `column "day" to text`}, `day</span><span class="type">text`},
		{[]any{"look", "b", "date-format", "%d/%m/%Y"}, `since</span><span class="type">date`},
	} {
		wantParts(t, site.post("import/preview", append(c.pairs, "verb", "import", "source", folder, "scan", true)...).body, c.want)
	}
}

func TestReadAndMendAReject(t *testing.T) {
	site := newSite(t)
	target := site.saveSQLite("shop", "CREATE TABLE stock (id INTEGER PRIMARY KEY, item TEXT, units INT CONSTRAINT positive CHECK (units >= 0))")
	folder := t.TempDir()
	source := fileWith(t, folder, "stock.csv", "id,item,units\n1,cork,5\n2,<i>cask,-3\n3,,-4\n")
	tab := site.open(link("import", "source", source, "target", "shop", "if-exists", "append", "rejects", folder))
	tab.Click("[data-step=target]")
	tab.Fill("[name=on-error]", "reject")
	tab.Click("[data-step=review]")
	tab.Focus("#start .primary")
	tab.Press(kb.Enter)
	tab.WaitText("#state", "incomplete")
	tab.Shot("run-incomplete")
	tab.ClickText("a.button", "Read the rejected rows")
	tab.Wait(".grid .null")
	if got := tab.Texts(firstRow); !strings.Contains(got[0], "positive") || !slices.Equal(got[2:], []string{"2", "<i>cask", "-3"}) {
		t.Errorf("the first reject is %q", got)
	}
	tab.Shot("rejects")

	text, err := os.ReadFile(filepath.Join(folder, "stock.rejects.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	fileWith(t, folder, "stock.rejects.jsonl", strings.ReplaceAll(string(text), `"units":-`, `"units":`))
	tab.ClickText("a.button", "Import the mended file")
	tab.WaitText("#preview td", "<i>cask")
	tab.Click("#tab-review")
	tab.Click("#start .primary")
	tab.WaitText("#state", "done")
	wantAnswer(t, target, "SELECT units FROM stock ORDER BY id", "5", "3", "4")
}

func TestPreviewOfPackages(t *testing.T) {
	site := newSite(t)
	shop := site.saveSQLite("shop", smallShop)
	for _, format := range []string{"parquet", "sql"} {
		folder := t.TempDir() + "/"
		j := decant.Job{Source: shop, Target: folder}
		j.TargetFile.Format = format
		if _, err := decant.Copy(t.Context(), j); err != nil {
			t.Fatal(err)
		}
		wantParts(t, site.post("import/preview", "verb", "import", "source", folder+"manifest.json").body, ">"+format+"<", "3 tables in", shop)
		target := site.saveSQLite(format, "")
		id := site.reviewID("verb", "import", "source", folder, "target", format)
		got := site.post("copy/start", "review", id)
		if format == "sql" {
			if got.status != http.StatusBadRequest {
				t.Fatalf("a script ran unconfirmed: %d %s", got.status, got.body)
			}
			got = site.post("copy/start", "review", id, "confirm", format)
		}
		site.ended(site.started(got))
		wantAnswer(t, target, "SELECT count(*) FROM orders", "3")

		fileWith(t, folder, "manifest.json", `{"format":"decant-package","version":2}`)
		wantParts(t, site.post("import/preview", "verb", "import", "source", folder).body, "use a later one")
	}
}

func TestPackageThatHasBecomeSQLDoesNotRun(t *testing.T) {
	site := newSite(t)
	j := decant.Job{Source: site.saveSQLite("shop", "CREATE TABLE t (id INTEGER PRIMARY KEY)"), Target: t.TempDir() + "/", IfExists: job.Replace}
	export := func(format string) {
		j.TargetFile.Format = format
		if _, err := decant.Copy(t.Context(), j); err != nil {
			t.Fatal(err)
		}
	}
	target := site.saveSQLite("archive", "")
	export("parquet")
	id := site.reviewID("verb", "import", "source", j.Target, "target", "archive")
	export("sql")
	wantParts(t, site.ended(site.started(site.post("copy/start", "review", id))), "Review it again", "which may change anything")
	wantAnswer(t, target, "SELECT count(*) FROM sqlite_master", "0")
}
