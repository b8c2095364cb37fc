// Package endpointtest checks that an endpoint keeps the contracts of package
// endpoint. It works through the interfaces alone: the endpoint's Dialect creates
// the tables, its Target fills them and its Source reads them back.
//
//	func TestConformance(t *testing.T) { endpointtest.Run(t, harness{}) }
package endpointtest

import "testing"

// A Harness is what the suite needs to know about an endpoint whose driver is registered.
type Harness interface {
	// NewDatabase returns the address of an empty database that lasts as long as the
	// test, or skips the test. It must take writes while a snapshot of it is open.
	NewDatabase(t *testing.T) string
	// Setting returns a statement that changes a setting of its session, and a query that shows the setting.
	Setting() (change, show string)
}

// Run runs the suite. Its tests are parallel, each with a database of its own.
func Run(t *testing.T, h Harness) {
	for name, test := range map[string]func(*testing.T, *database){
		"Relations":        testRelations,
		"Catalog":          testCatalog,
		"Undo":             testUndo,
		"Names":            testNames,
		"Kinds":            testKinds,
		"Verbatim":         testVerbatim,
		"Split":            testSplit,
		"Isolation":        testIsolation,
		"Readers":          testReaders,
		"StoppedRead":      testStoppedRead,
		"StoppedWrite":     testStoppedWrite,
		"RefusedWrite":     testRefusedWrite,
		"ConcurrentWrites": testConcurrentWrites,
		"Relax":            testRelax,
		"Exec":             testExec,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, open(t, h))
		})
	}
}
