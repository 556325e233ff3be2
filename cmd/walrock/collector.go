package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector sets how much garbage may gather, now and after each collection.
func paceCollector() {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(heap)
	debug.SetGCPercent(garbagePercent(heap[0].Value.Uint64(), heap[1].Value.Uint64()))
	runtime.AddCleanup(new(*byte), func(struct{}) { paceCollector() }, struct{}{})
}

// garbagePercent is low while the heap is mostly buffers, which cost nothing to collect, so that a long run has
// about the peak of a short one. It rises to Go's default as more of the heap has pointers, as the shapes of a thousand tables do.
func garbagePercent(live, withPointers uint64) int {
	const enough = 6 << 20 // some seconds of a busy pipeline's garbage
	live = max(live, 1)
	return int(min(max(150*withPointers/live, min(100*enough/live, 40), 10), 100))
}
