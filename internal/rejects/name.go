package rejects

import (
	"fmt"

	"github.com/decantdb/decant/catalog"
	"github.com/decantdb/decant/internal/filename"
)

// fileName returns the name of a table's file, which is safe on any system. Numbers from 2 on give further ones.
func fileName(table catalog.Name, attempt int) string {
	name := filename.Safe(table.String())
	if attempt > 1 {
		name += fmt.Sprint(".", attempt)
	}
	return name + suffix
}
