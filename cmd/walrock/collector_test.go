package main

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func TestTheCollectorFollowsWhatTheHeapHolds(t *testing.T) {
	paceCollector()
	settlesAt := func(want uint64) {
		t.Helper()
		percent := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		for range 500 {
			runtime.GC()
			if metrics.Read(percent); percent[0].Value.Uint64() == want {
				return
			}
			time.Sleep(10 * time.Millisecond)
		}
		t.Fatalf("%d%% of garbage may gather, want %d%%", percent[0].Value.Uint64(), want)
	}
	pointers := make([]*int, 4<<20)
	settlesAt(100)
	runtime.KeepAlive(pointers)
	buffer := make([]byte, 32<<20)
	settlesAt(40)
	runtime.KeepAlive(buffer)
}
