package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// headroom is the garbage that a heap of middling size may gather between two collections.
const headroom = 32 << 20

// gcPercent lets a small heap double, as Go does by itself, and a big one, such as the plan of thousands of tables, grow by a third.
func gcPercent(live uint64) int { return int(min(max(100*headroom/max(live, 1), 33), 100)) }

// paceCollector applies gcPercent now and after each collection, unless the user has set GOGC.
func paceCollector(struct{}) {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(gcPercent(live[0].Value.Uint64()))
	runtime.AddCleanup(new(*int), paceCollector, struct{}{})
}
