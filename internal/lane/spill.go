package lane

import (
	"cmp"
	"io"
	"math/bits"
	"slices"
)

// Disk is where the queues keep what does not fit in memory.
type Disk interface {
	io.WriterAt
	// ReadAt may run beside a write to another place.
	io.ReaderAt
	// Clear discards all that was written.
	Clear()
}

// Spill moves some of these queues' changes to disk, from the largest queue on, until a quarter of the memory is free.
// A chunk that still has room goes only if the full ones are not enough.
func (b *Board) Spill(queues []*Queue) error {
	slices.SortFunc(queues, func(x, y *Queue) int { return cmp.Compare(y.resident, x.resident) })
	for _, withTail := range []bool{false, true} {
		for _, q := range queues {
			if b.resident < b.limits.Memory*3/4 {
				return nil
			}
			if err := q.spill(withTail); err != nil {
				return err
			}
		}
	}
	return nil
}

// spill moves to disk the chunks that no batch is reading.
func (q *Queue) spill(withTail bool) error {
	unseen := q.resident
	for _, c := range slices.Backward(q.chunks[q.taken:]) {
		if unseen == 0 { // the rest, which may be many, is on disk already
			break
		}
		if unseen -= int64(len(c.data)); c.data == nil || c == q.tail && !withTail {
			continue
		}
		offset, err := q.board.spills.put(c.data[:c.size])
		if err != nil {
			return err
		}
		c.offset = offset
		q.free(c)
	}
	return nil
}

// spillArea shares one Disk out in slots, each a power of two in size. Slots are used again,
// so the Disk grows only when more of one size are in use at once than before.
type spillArea struct {
	disk Disk
	end  int64
	used int
	free [bits.UintSize][]int64 // by the power
}

// put writes data and says where. It writes the whole slot if the buffer is that large, which a kernel does faster.
func (a *spillArea) put(data []byte) (offset int64, err error) {
	shift := sizeClass(len(data))
	if last := len(a.free[shift]) - 1; last >= 0 {
		offset, a.free[shift] = a.free[shift][last], a.free[shift][:last]
	} else {
		offset, a.end = a.end, a.end+1<<shift
	}
	a.used++
	if _, err = a.disk.WriteAt(data[:min(cap(data), 1<<shift)], offset); err != nil {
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
