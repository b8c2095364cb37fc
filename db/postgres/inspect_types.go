package postgres

import (
	"fmt"
	"strings"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/dialect"
	"github.com/decantdb/decant/dialect/postgres"
	"github.com/decantdb/decant/expr"
)

// A userType is a type that did not come with the server.
type userType struct {
	OID int64
	catalog.Name
	// Kind is pg_type.typtype, SQL the name as SQL, and Own false for the types of extensions and arrays.
	Kind, SQL, Comment string
	Own                bool
	Labels             []string
	// Base is what a domain restricts, or what an array holds.
	Base                         int64
	BaseType, Default, Collation string
	Array, NotNull               bool
	Checks                       []struct{ Name, Expr, Definition string }
	// Body defines a composite or a range.
	Body string
}

func (in *inspector) readTypes() {
	for _, t := range fetch[*userType](in, `
		SELECT t.oid::bigint, n.nspname AS schema, t.typname AS name, t.typtype AS kind, format_type(t.oid, NULL) AS sql, obj_description(t.oid, 'pg_type') AS comment,
		  `+own("pg_type", "t.oid")+` AS own, e.oid IS NOT NULL AS array, COALESCE(e.oid, t.typbasetype)::bigint AS base,
		  CASE WHEN t.typtype = 'd' THEN format_type(t.typbasetype, t.typtypmod) END AS basetype, pg_get_expr(t.typdefaultbin, 0) AS default, t.typnotnull AS notnull,
		  CASE WHEN t.typcollation <> b.typcollation THEN `+collationName("t.typcollation")+` END AS collation,
		  (SELECT json_agg(enumlabel ORDER BY enumsortorder) FROM pg_enum WHERE enumtypid = t.oid) AS labels,
		  (SELECT json_agg(json_build_object('name', conname, 'expr', pg_get_expr(conbin, 0), 'definition', pg_get_constraintdef(oid)) ORDER BY conname)
		   FROM pg_constraint WHERE contypid = t.oid AND contype = 'c') AS checks,
		  CASE t.typtype
		    WHEN 'c' THEN (SELECT string_agg(quote_ident(a.attname) || ' ' || format_type(a.atttypid, a.atttypmod)
		                     || CASE WHEN a.attcollation <> at.typcollation THEN ' COLLATE ' || `+collationName("a.attcollation")+` ELSE '' END, ', ' ORDER BY a.attnum)
		                   FROM pg_attribute a JOIN pg_type at ON at.oid = a.atttypid WHERE a.attrelid = t.typrelid AND a.attnum > 0 AND NOT a.attisdropped)
		    WHEN 'r' THEN (SELECT 'subtype = ' || format_type(rngsubtype, NULL) || CASE WHEN rngsubdiff::oid <> 0 THEN ', subtype_diff = ' || rngsubdiff ELSE '' END
		                     || CASE WHEN rngcollation NOT IN (0, 100) THEN ', collation = ' || `+collationName("rngcollation")+` ELSE '' END
		                   FROM pg_range WHERE rngtypid = t.oid AND rngcanonical::oid = 0)
		  END AS body
		FROM pg_type t JOIN pg_namespace n ON n.oid = t.typnamespace
		  LEFT JOIN pg_type e ON e.oid = t.typelem AND e.typarray = t.oid LEFT JOIN pg_type b ON b.oid = t.typbasetype LEFT JOIN pg_class c ON c.oid = COALESCE(e.typrelid, t.typrelid)
		WHERE (t.oid >= `+firstUserOID+` OR n.nspname = 'information_schema') AND COALESCE(c.relkind, 'c') = 'c' ORDER BY n.nspname, t.typname`) {
		if in.types[t.OID] = t; t.Own && t.Schema != "information_schema" {
			in.add(address{"pg_type", t.OID}, t.object())
		}
	}
}

func (t *userType) object() *catalog.Object {
	o := &catalog.Object{Ref: catalog.Ref{Kind: catalog.KindType, Name: t.Name}, Drop: "DROP TYPE " + t.SQL, Folded: t.Kind == "e" || t.Kind == "d"}
	var sql []string
	switch {
	case t.Kind == "e":
		sql = []string{fmt.Sprintf("CREATE TYPE %s AS ENUM (%s)", t.SQL, dialect.Join(t.Labels, postgres.String))}
	case t.Kind == "d":
		sql = []string{dialect.Words("CREATE DOMAIN", t.SQL, "AS", t.BaseType, dialect.Clause("COLLATE", t.Collation), dialect.Clause("DEFAULT", t.Default), dialect.If(t.NotNull, "NOT NULL"))}
		for _, c := range t.Checks {
			sql = append(sql, dialect.Words("ALTER DOMAIN", t.SQL, "ADD", quoter.Named(c.Name), c.Definition))
		}
	case t.Kind == "c":
		sql = []string{fmt.Sprintf("CREATE TYPE %s AS (%s)", t.SQL, t.Body)}
	case t.Body != "":
		sql = []string{fmt.Sprintf("CREATE TYPE %s AS RANGE (%s)", t.SQL, t.Body)}
	default:
		o.Unusable = "it is implemented by functions in C"
	}
	o.SQL = withComment(sql, "TYPE "+t.SQL, t.Comment)
	return o
}

// typeOf describes a type that format_type prints as native.
func (in *inspector) typeOf(oid int64, native string) catalog.Type {
	var t catalog.Type
	switch u := in.types[oid]; {
	case u == nil:
		return postgres.ParseType(native)
	case u.Array:
		return postgres.ArrayOf(in.typeOf(u.Base, strings.TrimSuffix(native, "[]")), native)
	case u.Kind == "d":
		t = in.typeOf(u.Base, u.BaseType)
	case u.Kind == "e":
		t = catalog.Type{Kind: catalog.Enum, Labels: u.Labels, Name: u.Name}
	case u.Kind == "b" && !u.Own:
		// An extension's type is known by its own name, whatever its schema.
		t = postgres.ParseType(u.Name.Name + strings.TrimPrefix(native, u.SQL))
	default:
		t.Kind = catalog.Other
	}
	t.Native = native
	return t
}

// applyType gives a column the rules that its domains bring, for targets that have no domains.
func (in *inspector) applyType(t *catalog.Table, c *catalog.Column, oid int64) {
	value := func(name expr.Token) *catalog.Node {
		if !name.Is("value") {
			return nil
		}
		return expr.Leaf(catalog.OpColumn, c.Name)
	}
	for u := in.types[oid]; u != nil && u.Kind == "d"; u = in.types[u.Base] {
		if u.NotNull && !c.NotNull && !t.View {
			c.NotNull, c.FromType.NotNull = true, true
		}
		if u.Default != "" && c.Default == nil && c.Generated == nil {
			c.Default, c.FromType.Default = &catalog.Expr{SQL: u.Default}, true
		}
		for _, check := range u.Checks {
			t.Checks = append(t.Checks, &catalog.Check{Name: c.Name + "_" + check.Name, Expr: *in.syntax.Parse(check.Expr, value), FromType: true})
		}
	}
	in.applyFold(c, oid)
}

// applyFold marks a column whose type, not its collation, ignores case.
func (in *inspector) applyFold(c *catalog.Column, oid int64) {
	u := in.types[oid]
	for u != nil && u.Kind == "d" {
		u = in.types[u.Base]
	}
	if u != nil && u.Name.Name == "citext" && !u.Own {
		c.Collation.Fold = catalog.FoldCase
	}
}
