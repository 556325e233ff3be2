package lane

import (
	"io"
	"math/bits"
)

// Disk is where the queues keep what does not fit in memory.
type Disk interface {
	io.WriterAt
	// ReadAt may run beside a write to another place.
	io.ReaderAt
	// Clear discards all that was written.
	Clear()
}

// spillArea shares one Disk out in slots, each a power of two in size. Slots are used again,
// so the Disk grows only when more of one size are in use at once than before.
type spillArea struct {
	disk Disk
	end  int64
	used int
	free [bits.UintSize][]int64 // by the power
}

// put writes data and says where.
func (a *spillArea) put(data []byte) (offset int64, err error) {
	shift := sizeClass(len(data))
	if last := len(a.free[shift]) - 1; last >= 0 {
		offset, a.free[shift] = a.free[shift][last], a.free[shift][:last]
	} else {
		offset, a.end = a.end, a.end+1<<shift
	}
	a.used++
	if _, err = a.disk.WriteAt(data, offset); err != nil {
		a.release(offset, len(data))
	}
	return offset, err
}

// release gives up what put has written.
func (a *spillArea) release(offset int64, size int) {
	shift := sizeClass(size)
	a.free[shift] = append(a.free[shift], offset)
	if a.used--; a.used == 0 {
		a.disk.Clear()
		*a = spillArea{disk: a.disk}
	}
}
