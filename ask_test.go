package decant_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/decantdb/decant"
	_ "github.com/decantdb/decant/file/xlsx"
	"github.com/decantdb/decant/job"
)

func tablesIn(t *testing.T, target string) int {
	t.Helper()
	if _, err := os.Stat(target); errors.Is(err, os.ErrNotExist) {
		return 0
	}
	found, err := decant.Inspect(t.Context(), decant.Job{Source: target})
	if errors.As(err, new(*decant.RefusedError)) {
		return 0
	} else if err != nil {
		t.Fatal(err)
	}
	return len(found.Tables)
}

func TestCallerHasTheLastWord(t *testing.T) {
	refusal := errors.New("not today")
	var answer error
	var asked int
	decide := decant.WithDecision(func(context.Context) error { asked++; return answer })
	approve := decant.WithApproval(func(_ context.Context, design *decant.Design) error { asked += len(design.Tables); return answer })
	for name, c := range map[string]struct {
		target string
		atomic bool
		option decant.Option
	}{
		"commit":           {"copy.db", true, decide},
		"commit of a file": {"copy.csv", true, decide},
		"plan":             {"copy.db", false, approve},
		"atomic plan":      {"copy.db", true, approve},
		"plan of a file":   {"copy.csv", false, approve},
	} {
		t.Run(name, func(t *testing.T) {
			defer enterShop()()
			for want, given := range []error{refusal, nil} {
				answer, asked = given, 0
				_, err := decant.Copy(t.Context(), decant.Job{Source: "shop.db", Target: c.target, Tables: []string{"customers"}, Atomic: c.atomic}, c.option)
				if got := tablesIn(t, c.target); !errors.Is(err, given) || asked != 1 || got != want {
					t.Errorf("answer %v: asked %d times, %d tables, error %v", given, asked, got, err)
				}
			}
		})
	}
}

func TestDecisionNeedsAnAtomicJob(t *testing.T) {
	defer enterShop()()
	_, err := decant.Copy(t.Context(), decant.Job{Source: "shop.db", Target: "copy.db"}, decant.WithDecision(func(context.Context) error { return nil }))
	if !errors.As(err, new(*job.UsageError)) || tablesIn(t, "copy.db") != 0 {
		t.Errorf("got %v", err)
	}
}

func TestSheetThatArrivesDuringACopyIsKept(t *testing.T) {
	defer enterShop()()
	j := decant.Job{Source: "shop.db", Target: "book.xlsx", Tables: []string{"customers"}, IfExists: job.Replace, Atomic: true}
	for _, first := range []decant.Job{j, {Source: "shop.db", Target: "saved.xlsx"}} {
		if _, err := decant.Copy(t.Context(), first); err != nil {
			t.Fatal(err)
		}
	}
	_, err := decant.Copy(t.Context(), j, decant.WithDecision(func(context.Context) error { return os.Rename("saved.xlsx", "book.xlsx") }))
	if !errors.As(err, new(*decant.RefusedError)) || !strings.Contains(err.Error(), `sheet "orders"`) {
		t.Errorf("got %v", err)
	}
	if got := tablesIn(t, "book.xlsx"); got != 2 {
		t.Errorf("the workbook has %d sheets", got)
	}
	if left, _ := os.ReadDir("."); len(left) != 2 {
		t.Errorf("the folder has %v", left)
	}
}
