// Package mysql is the SQL of MySQL 5.5 and later, and of MariaDB.
package mysql

import (
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/job"
)

// The engines' names. The first is also their family's.
const (
	MySQL   = "mysql"
	MariaDB = "mariadb"
)

// Quoter quotes names.
const Quoter = dialect.Quoter("`")

// Session is what decant's statements take for granted: an id of 0 and a zero
// date stay as they are, and foreign keys are checked by a query of their own.
const Session = "SET NAMES utf8mb4, time_zone = '+00:00', foreign_key_checks = 0, " +
	"sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES,NO_ENGINE_SUBSTITUTION'"

// A Dialect is the SQL of one version of MySQL or MariaDB.
type Dialect struct {
	dialect.Quoter
	engine catalog.Engine
}

// New returns the dialect of an engine.
func New(engine catalog.Engine) (endpoint.Dialect, error) {
	if !engine.Version.AtLeast(5, 5) {
		return nil, job.Usagef("%s is too old: decant writes SQL for 5.5 and later", engine)
	}
	engine.Family = MySQL
	return &Dialect{Quoter: Quoter, engine: engine}, nil
}

// Engine returns the engine that the dialect is for.
func (d *Dialect) Engine() catalog.Engine { return d.engine }

// A feature holds the versions of MySQL and of MariaDB that brought it; nil for never.
type feature struct{ mysql, mariadb []int }

var (
	fractionalSeconds  = feature{[]int{5, 6}, []int{5, 5}}
	datetimeClock      = feature{[]int{5, 6}, []int{10}}
	longKeys           = feature{[]int{5, 7}, []int{10, 2}}
	generatedColumns   = feature{[]int{5, 7}, []int{10, 2}}
	jsonType           = feature{[]int{5, 7}, []int{10, 2}}
	checkConstraints   = feature{[]int{8}, []int{10, 2}}
	defaultExpressions = feature{[]int{8}, []int{10, 2}}
	descendingIndexes  = feature{[]int{8}, []int{10, 8}}
	expressionIndexes  = feature{[]int{8}, nil}
	columnSRID         = feature{[]int{8}, nil}
	invisibleColumns   = feature{[]int{8}, []int{10, 3}}
	sequences          = feature{nil, []int{10, 3}}
	utf8mb3Names       = feature{[]int{8}, []int{10, 6}}
	unicode9           = feature{[]int{8}, nil}
	unicode14          = feature{nil, []int{10, 10}}
	windowFunctions    = feature{[]int{8}, []int{10, 2}}
	noPad              = feature{nil, []int{10, 2}}
)

// has takes MySQL 8 to mean 8.0.23 or later, by when all of its features above had arrived.
func (d *Dialect) has(f feature) bool {
	since := f.mysql
	if d.maria() {
		since = f.mariadb
	}
	return since != nil && d.engine.Version.AtLeast(since...)
}

func (d *Dialect) maria() bool { return d.engine.Name == MariaDB }

// Traits describes the engine to the planner.
func (d *Dialect) Traits() endpoint.Traits {
	return endpoint.Traits{
		Charsets: true, Bundles: true,
		MaxName: 64, FoldsNames: true,
		Schemas: true, Sequences: d.has(sequences), Comments: true,
		GeneratedColumns: d.has(generatedColumns), GeneratedChains: true,
		DefaultExpressions: d.has(defaultExpressions), DefaultColumns: true, PrefixIndexes: true,
		Parents: endpoint.CheckEachRow, Enforce: "SET foreign_key_checks = 1", Overlook: "SET foreign_key_checks = 0",
		Session: []string{Session},
	}
}

// Legal replaces characters outside the Basic Multilingual Plane and a trailing space, which no name may have. Nor may one be empty.
func (d *Dialect) Legal(kind catalog.ObjectKind, name string) string {
	name = strings.Map(func(r rune) rune {
		if r > maxNameRune {
			return '_'
		}
		return r
	}, name)
	if strings.HasSuffix(name, " ") || kind == catalog.KindColumn && name == "" || kind == catalog.KindIndex && strings.EqualFold(name, "PRIMARY") {
		name += "_"
	}
	return name
}

// maxNameRune is the last character that the server's own catalog can hold.
const maxNameRune = 0xFFFF

func fitsCatalog(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > maxNameRune || r == 0 })
}

// Scopes reflects that indexes are named within their table and constraints within
// their database, and that a foreign key may bring an index of its own name.
func (d *Dialect) Scopes(kind catalog.ObjectKind, owner catalog.Name) []string {
	schema, table := d.Quote(owner.Schema), d.Qualify(owner)
	switch kind {
	case catalog.KindPrimaryKey, catalog.KindIndex:
		return []string{"indexes of " + table}
	case catalog.KindForeignKey:
		return []string{"foreign keys of " + schema, "indexes of " + table}
	case catalog.KindCheck:
		if d.maria() {
			return []string{"checks of " + table, "indexes of " + table}
		}
		return []string{"checks of " + schema}
	case catalog.KindTrigger, catalog.KindFunction, catalog.KindProcedure:
		return []string{string(kind) + "s of " + schema}
	default:
		return []string{"tables of " + schema}
	}
}
