package lane

import (
	"math/bits"
	"sync"
)

// Chunks start small, since a thousand queues may each hold one row.
const (
	smallestChunk = 2 << 10
	thriftyChunk  = 16 << 10 // while it is on disk, a hundredth of that stays in memory
	largestShift  = 18
	largestChunk  = 1 << largestShift
)

// buffers has a pool for each power of two up to largestChunk.
var buffers [largestShift + 1]sync.Pool

// sizeClass is the power of two that has room for so many bytes.
func sizeClass(size int) int { return bits.Len(uint(max(size, smallestChunk) - 1)) }

// newBuffer returns a buffer of at least this size.
func newBuffer(size int) []byte {
	if size > largestChunk {
		return make([]byte, size)
	}
	shift := sizeClass(size)
	if buffer, ok := buffers[shift].Get().(*[]byte); ok {
		return (*buffer)[:cap(*buffer)]
	}
	return make([]byte, 1<<shift)
}

func freeBuffer(buffer []byte) {
	if cap(buffer) <= largestChunk {
		buffers[sizeClass(cap(buffer))].Put(&buffer)
	}
}
