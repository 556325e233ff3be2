package main

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func TestAFewMegabytesOfGarbageMayGatherBesideBuffers(t *testing.T) {
	for live, want := range map[uint64]int{0: 40, 10 << 20: 40, 30 << 20: 20, 1 << 30: 10} {
		if got := garbagePercent(live, 0); got != want {
			t.Errorf("beside %d bytes: %d%%, want %d%%", live, got, want)
		}
	}
}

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
	buffer := make([]byte, 64<<20)
	settlesAt(10)
	runtime.KeepAlive(buffer)
}
