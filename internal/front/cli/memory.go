package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// headroom is the least that the heap may grow between garbage collections. Most
	// commands then end without one, and a server collects once in many calls.
	headroom = 24 << 20
	// runtimeFloor is the heap size that the runtime scales by the percentage before its first collection.
	runtimeFloor = 4 << 20
)

// collectSeldom gives a small heap its headroom, and leaves a large one to double as usual.
func collectSeldom() {
	if os.Getenv("GOGC") == "" {
		pace(runtimeFloor)
	}
}

// pace sets the collector's percentage for this much live data, and again after the next collection.
func pace(live uint64) {
	debug.SetGCPercent(max(100, int(100*headroom/max(live, runtimeFloor))))
	runtime.AddCleanup(new([64]byte), func(name string) {
		sample := []metrics.Sample{{Name: name}}
		metrics.Read(sample)
		pace(sample[0].Value.Uint64())
	}, "/gc/heap/live:bytes")
}
