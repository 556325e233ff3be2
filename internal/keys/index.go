// Package keys groups things by a key made of bytes: in memory with Index, and in
// bounded memory at any size with Set.
package keys

import (
	"bytes"
	"hash/maphash"
)

var indexSeed = maphash.MakeSeed()

// Index numbers distinct keys from zero, in the order that they are first seen.
// Unlike a map of strings, it allocates nothing for a key. The zero Index is empty.
type Index struct {
	slots []slot // open addressing; a power of two, at most half full
	arena []byte
	ends  []uint32 // where each key ends in the arena
}

type slot struct {
	hash uint32
	id   uint32 // the key's number plus one; zero is free
}

// Len is the number of keys.
func (x *Index) Len() int { return len(x.ends) }

// Key returns the key with this number. It is valid until Reset.
func (x *Index) Key(id int) []byte {
	start := uint32(0)
	if id > 0 {
		start = x.ends[id-1]
	}
	return x.arena[start:x.ends[id]:x.ends[id]]
}

// Add returns the key's number, and whether the key is new.
func (x *Index) Add(key []byte) (id int, added bool) {
	if 2*len(x.ends) >= len(x.slots) {
		x.grow()
	}
	hash := uint32(maphash.Bytes(indexSeed, key))
	mask := uint32(len(x.slots) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		s := &x.slots[i]
		if s.id == 0 {
			x.arena = append(x.arena, key...)
			x.ends = append(x.ends, uint32(len(x.arena)))
			*s = slot{hash, uint32(len(x.ends))}
			return len(x.ends) - 1, true
		}
		if s.hash == hash && bytes.Equal(x.Key(int(s.id-1)), key) {
			return int(s.id - 1), false
		}
	}
}

func (x *Index) grow() {
	old := x.slots
	x.slots = make([]slot, max(64, 2*len(old)))
	mask := uint32(len(x.slots) - 1)
	for _, s := range old {
		if s.id == 0 {
			continue
		}
		i := s.hash & mask
		for x.slots[i].id != 0 {
			i = (i + 1) & mask
		}
		x.slots[i] = s
	}
}

// Reset empties the index. It keeps its memory, unless that is far more than was needed.
func (x *Index) Reset() {
	if len(x.slots) > 64*(len(x.ends)+64) {
		*x = Index{}
	}
	clear(x.slots)
	x.arena, x.ends = x.arena[:0], x.ends[:0]
}
