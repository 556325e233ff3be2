package lane

import (
	"math/bits"
	"sync"
)

// Chunks start small, since a thousand queues may each hold one row.
const (
	smallestChunk = 2 << 10
	largestShift  = 18
	largestChunk  = 1 << largestShift
)

// buffers has a pool for each power of two up to largestChunk.
var buffers [largestShift + 1]sync.Pool

// newBuffer returns an empty buffer with at least this much room.
func newBuffer(size int) []byte {
	if size > largestChunk {
		return make([]byte, 0, size)
	}
	shift := bits.Len(uint(max(size, smallestChunk) - 1))
	if buffer, ok := buffers[shift].Get().(*[]byte); ok {
		return (*buffer)[:0]
	}
	return make([]byte, 0, 1<<shift)
}

func freeBuffer(buffer []byte) {
	if cap(buffer) <= largestChunk {
		buffers[bits.Len(uint(cap(buffer)-1))].Put(&buffer)
	}
}
