package endpoint

import "context"

// An Interpreter is a Target that can say which values its server takes some texts for. It writes nothing, and may be called concurrently.
type Interpreter interface {
	// Interpret reads each text as the native type, as a session with the user's settings would. zone, if set, is that of times without one.
	// home, if set, is the Schema of the catalog that has named the type.
	Interpret(ctx context.Context, home, native, zone string, texts []string) ([]Interpretation, error)
}

// An Interpretation is a value's text as a Source would give it, or why the server refuses it.
type Interpretation struct {
	Text, Refusal string
}

// A Searcher is a Dialect whose sessions look for tables along a path of schemas.
type Searcher interface {
	// Search returns a query for one value: the schema in which a table of that name is found, or else would be made.
	// Where no schema of the path exists, it is the path's first, or empty.
	Search(table string) string
}
