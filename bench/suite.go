//go:build linux

package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"regexp"
	"slices"
)

//go:embed data/*.sql
var scripts embed.FS

// A suite is one source, and what is timed on it.
type suite struct {
	name, title string
	// script builds the source on MariaDB, from the file that -data names or else by itself.
	script func(data string) ([]byte, error)
	// contenders has their names by route.
	contenders map[string][]string
	// goals has, by route and name, the most that decant may take of a peer's time.
	goals map[[2]string]float64
	// grows names the suite that has a tenth of its rows. It then runs once.
	grows string
}

// besideClients is what every shape of data is timed on.
var besideClients = map[string][]string{
	"mariadb-postgres": {decant, clients}, "postgres-postgres": {decant, clients}, "postgres-mariadb": {decant, clients},
	"postgres-parquet": {decant, clients}, "csv-postgres": {decant, clients}, "csv-parquet": {decant, clients},
}

var suites = []suite{
	{
		name: "orders", title: "Orders", script: os.ReadFile,
		contenders: map[string][]string{
			"mariadb-postgres":  {decant, clients, pgloader, verify, relayed, distant},
			"postgres-postgres": {decant, clients, verify, workers, relayed, distant},
			"postgres-mariadb":  {decant, clients, verify, relayed, distant},
			"postgres-parquet":  {decant, clients, relayed, distant},
			"csv-postgres":      {decant, clients, relayed, distant},
			"csv-parquet":       {decant, clients},
			"sqlite-postgres":   {decant, pgloader},
			"postgres-mongodb":  {decant, clients},
			"h2-parquet":        {decant, clients},
		},
		goals: map[[2]string]float64{
			{"mariadb-postgres", clients}: 0.60, {"mariadb-postgres", pgloader}: 0.20, {"postgres-postgres", clients}: 0.65,
			{"postgres-mariadb", clients}: 0.90, {"postgres-parquet", clients}: 1.15, {"csv-postgres", clients}: 0.85,
			{"csv-parquet", clients}: 1.25, {"sqlite-postgres", pgloader}: 0.20, {"postgres-mongodb", clients}: 1,
		},
	},
	{
		name: "small", title: "2,000 small tables", script: own("small"),
		contenders: map[string][]string{
			"mariadb-postgres":  {decant, pgloader, verify, relayed, distant, verifyRelayed, verifyDistant},
			"postgres-postgres": {decant, clients, verify, relayed, distant, verifyRelayed, verifyDistant},
			"postgres-mariadb":  {decant, relayed, distant},
			"postgres-parquet":  {decant, relayed, distant},
		},
		goals: map[[2]string]float64{{"mariadb-postgres", pgloader}: 0.50},
	},
	{name: "wide", title: "A wide table", script: own("wide"), contenders: besideClients},
	{name: "textkeys", title: "Text keys", script: own("textkeys"), contenders: besideClients},
	{name: "tenfold", title: "Ten times the orders", script: tenfold, grows: "orders", contenders: with(besideClients, "sqlite-postgres", decant, pgloader)},
}

func with(contenders map[string][]string, route string, names ...string) map[string][]string {
	more := maps.Clone(contenders)
	more[route] = names
	return more
}

func own(name string) func(string) ([]byte, error) {
	return func(string) ([]byte, error) { return scripts.ReadFile("data/" + name + ".sql") }
}

var sequenceTable = regexp.MustCompile(`\bseq_1_to_\d+`)

func tenfold(data string) ([]byte, error) {
	script, err := os.ReadFile(data)
	return sequenceTable.ReplaceAll(script, []byte("${0}0")), err
}

// choose returns the suite's entries on some routes, by some names. No list stands for all.
func (s suite) choose(routes, names []string) (entries []*entry) {
	for _, c := range contenders() {
		if slices.Contains(s.contenders[c.route()], c.name) && (routes == nil || slices.Contains(routes, c.route())) && (names == nil || slices.Contains(names, c.name)) {
			entries = append(entries, &entry{contender: c, goal: s.goals[[2]string{c.route(), c.name}]})
		}
	}
	return entries
}

// time gives the entries their samples. They take turns, so that a change in the machine's load falls on all of them.
func (b *bench) time(ctx context.Context, entries []*entry, rounds int) error {
	for round := 1; round <= rounds; round++ {
		for _, e := range entries {
			if e.err != nil {
				continue
			}
			s, err := b.measure(ctx, e.contender)
			if ctx.Err() != nil {
				return errors.New("interrupted")
			}
			if err != nil {
				e.err = fmt.Errorf("%s, %s: %w", e.route(), e.label, err)
				log.Print(e.err)
				continue
			}
			e.samples = append(e.samples, s)
			log.Printf("%s, round %d, %s, %s: %.2f s", b.source, round, e.route(), e.label, s.wall)
		}
	}
	return nil
}
