package endpoint

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/job"
	"github.com/decantdb/decant/value"
)

// A Driver opens the endpoints of one family of engines.
type Driver struct {
	// Schemes are the URL schemes that it answers to.
	Schemes []string
	// RepeatedOptions may each stand several times in a URL; of any other, the last counts.
	// SecretOptions are hidden like those whose names end in "password".
	RepeatedOptions, SecretOptions []string
	// Files is set for databases that are a path. It reports whether a path without a scheme is one.
	Files func(path string) bool
	// Server is set where the environment fills in what an address leaves out. It says which hosts and ports one leads to now.
	Server func(address Address) string
	// Missing says why this build lacks the engine, if it does. Only its Dialect works then.
	Missing error
	// Dialect returns the SQL of an engine whose Name is one of Schemes. It is nil for a source that has none.
	Dialect    func(engine catalog.Engine) (Dialect, error)
	OpenSource func(ctx context.Context, address Address) (Source, error)
	OpenTarget func(ctx context.Context, address Address) (Target, error)
	// OpenConsole is nil for an endpoint that takes no SQL from the user.
	OpenConsole func(ctx context.Context, address Address, options ConsoleOptions) (Console, error)
	// OpenSink stands in for OpenTarget in the driver of data files, which gets the paths that no other takes.
	OpenSink func(ctx context.Context, address Address) (Sink, error)
	// AboutSource is that function, in the driver of data files, for a job with files on both sides.
	AboutSource func(j *job.Copy, flag string, targetFormat bool) bool
	// ParserOf is that function, in the driver of data files.
	ParserOf func(t catalog.Type, n catalog.Notation) (value.Parser, error)
}

var registry = struct {
	sync.RWMutex
	drivers map[string]*Driver
}{drivers: map[string]*Driver{}}

// Register makes a driver known. An endpoint's package calls it when it is imported.
func Register(d *Driver) {
	registry.Lock()
	defer registry.Unlock()
	for _, scheme := range d.Schemes {
		if registry.drivers[scheme] != nil {
			panic("endpoint: scheme " + scheme + " is registered twice")
		}
		registry.drivers[scheme] = d
	}
}

// Schemes lists the registered schemes of databases: those that have a dialect.
func Schemes() []string {
	return slices.DeleteFunc(allSchemes(), func(scheme string) bool { return driverOf(scheme).Dialect == nil })
}

// Missing returns why this build cannot open the databases of a registered scheme, or nil.
func Missing(scheme string) error {
	if d := driverOf(scheme); d != nil {
		return d.Missing
	}
	return nil
}

func allSchemes() []string {
	registry.RLock()
	defer registry.RUnlock()
	return slices.Sorted(maps.Keys(registry.drivers))
}

func driverOf(scheme string) *Driver {
	registry.RLock()
	defer registry.RUnlock()
	return registry.drivers[scheme]
}

// DialectOf returns the dialect of an engine.
func DialectOf(engine catalog.Engine) (Dialect, error) {
	d := driverOf(engine.Name)
	if d == nil || d.Dialect == nil {
		return nil, job.Usagef("there is no dialect %q: choose from %s", engine.Name, strings.Join(Schemes(), ", "))
	}
	return d.Dialect(engine)
}

// ParseDialect returns the dialect that NAME[:VERSION] stands for.
func ParseDialect(spec string) (Dialect, error) {
	name, version, versioned := strings.Cut(strings.ToLower(spec), ":")
	engine := catalog.Engine{Name: name, Version: catalog.ParseVersion(version)}
	if versioned && (version == "" || engine.Version.String() != version) {
		return nil, job.Usagef("--dialect %q: write the version as numbers, as in mysql:5.7", spec)
	}
	return DialectOf(engine)
}
