// Package postgres is the SQL of PostgreSQL 9 and later.
package postgres

import (
	"slices"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/job"
)

// Name is the engine's name and its family's.
const Name = "postgres"

// The optional parts of an installation.
const (
	FeaturePostGIS = "postgis"
	// FeatureNoICU marks a server that was built without ICU, which most have.
	FeatureNoICU = "no icu"
)

// Quoter quotes names.
const Quoter = dialect.Quoter(`"`)

// Session is what decant's statements take for granted. Functions are created before the tables that their bodies use.
const Session = "SET client_encoding = 'UTF8'; SET standard_conforming_strings = on; SET check_function_bodies = off"

// A Dialect is the SQL of one version of PostgreSQL.
type Dialect struct {
	dialect.Quoter
	engine catalog.Engine
}

// New returns the dialect of an engine.
func New(engine catalog.Engine) (endpoint.Dialect, error) {
	if !engine.Version.AtLeast(9) {
		return nil, job.Usagef("PostgreSQL %s is too old: decant writes SQL for 9 and later", engine.Version)
	}
	engine.Name, engine.Family = Name, Name
	return &Dialect{Quoter: Quoter, engine: engine}, nil
}

// Engine returns the engine that the dialect is for.
func (d *Dialect) Engine() catalog.Engine { return d.engine }

func (d *Dialect) since(version ...int) bool { return d.engine.Version.AtLeast(version...) }

// Traits describes the engine to the planner.
func (d *Dialect) Traits() endpoint.Traits {
	return endpoint.Traits{
		MaxName: 63, NameInBytes: true, LowerCase: true,
		Schemas: true, Sequences: true, Comments: true, Inheritance: d.since(11),
		NamedEnums: true, NamedKeys: true,
		GeneratedColumns: d.since(12), DefaultExpressions: true, MaxIndexed: maxIndexEntry,
		TransactionalDDL: true, Bundles: true, Interprets: true, Parents: endpoint.CheckEachStatement, Immediate: "SET CONSTRAINTS ALL IMMEDIATE",
		Restorer:    `SELECT format('SELECT set_config(''search_path'', %L, false)', current_setting('search_path'))`,
		UsualSchema: "public", Session: []string{Session},
	}
}

// Legal keeps columns off the empty name and those of system columns, and schemas off the reserved prefix.
func (d *Dialect) Legal(kind catalog.ObjectKind, name string) string {
	switch {
	case kind == catalog.KindColumn && slices.Contains([]string{"", "tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"}, name):
		return name + "_"
	case kind == catalog.KindSchema && strings.HasPrefix(name, "pg_"):
		return "_" + name
	}
	return name
}

// Scopes reflects that tables, indexes, sequences and types share their schema's
// names, and that an index may also be a constraint of its table.
func (d *Dialect) Scopes(kind catalog.ObjectKind, owner catalog.Name) []string {
	relations, constraints := "relations of "+d.Quote(owner.Schema), "constraints of "+d.Qualify(owner)
	switch kind {
	case catalog.KindPrimaryKey, catalog.KindIndex:
		return []string{relations, constraints}
	case catalog.KindForeignKey, catalog.KindCheck:
		return []string{constraints}
	case catalog.KindTrigger, catalog.KindFunction:
		return []string{"functions of " + d.Quote(owner.Schema)}
	default:
		return []string{relations}
	}
}
