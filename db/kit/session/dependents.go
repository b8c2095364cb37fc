package session

import (
	"context"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/endpoint"
)

// FindTies is endpoint.Replaceable. It leaves the catalog without Ties if the engine's sessions are not.
func (c Calls) FindTies(ctx context.Context, schemas []string, found *catalog.Catalog) error {
	return c(ctx, func(s endpoint.Session) error {
		if r, ok := s.(endpoint.Replaceable); ok {
			return r.FindTies(ctx, schemas, found)
		}
		return nil
	})
}
