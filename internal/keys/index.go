// Package keys groups things by a key made of bytes: in memory with Index, and in
// bounded memory at any size with Set. Distinct only makes sure that keys differ.
package keys

import (
	"bytes"
	"hash/maphash"
	"math/bits"
	"slices"
)

var indexSeed = maphash.MakeSeed()

// Index numbers distinct keys from zero, in the order that they are first seen.
// Unlike a map of strings, it allocates nothing for a key. The zero Index is empty.
type Index struct {
	// slots is a table with open addressing: a power of two, at most half full. It stays empty
	// while each key is above the last, as serial numbers are, since such keys are all new.
	slots []slot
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
	id = len(x.ends)
	if len(x.slots) > 0 || id > 0 && !above(key, x.Key(id-1)) {
		if 2*id >= len(x.slots) {
			x.grow()
		}
		s := x.find(key)
		if s.id != 0 {
			return int(s.id - 1), false
		}
		s.id = uint32(id + 1)
	}
	x.arena = append(doubled(x.arena, len(key)), key...)
	x.ends = append(doubled(x.ends, 1), uint32(len(x.arena)))
	return id, true
}

// doubled makes room in larger steps than append does, and so leaves less garbage.
func doubled[T any](s []T, more int) []T {
	if len(s)+more <= cap(s) {
		return s
	}
	return slices.Grow(s, max(more, len(s)))
}

// above orders keys by length first, so that numbers in text ascend.
func above(key, other []byte) bool {
	return len(key) > len(other) || len(key) == len(other) && string(key) > string(other)
}

// find returns the key's slot, or else the free one that it would take, with its hash set.
func (x *Index) find(key []byte) *slot {
	hash := uint32(maphash.Bytes(indexSeed, key))
	mask := uint32(len(x.slots) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		if s := &x.slots[i]; s.id == 0 || s.hash == hash && bytes.Equal(x.Key(int(s.id-1)), key) {
			s.hash = hash
			return s
		}
	}
}

// grow makes the table anew. It takes all the room that an earlier one had, and so seldom grows again.
func (x *Index) grow() {
	size := max(64, 2<<bits.Len(uint(len(x.ends))))
	if size > cap(x.slots) {
		x.slots = make([]slot, size)
	}
	x.slots = x.slots[:cap(x.slots)]
	for id := range x.ends {
		x.find(x.Key(id)).id = uint32(id + 1)
	}
}

// Reset empties the index. It keeps its memory, unless that is far more than was needed.
func (x *Index) Reset() {
	if len(x.slots) > 64*(len(x.ends)+64) {
		*x = Index{}
	}
	clear(x.slots)
	x.slots, x.arena, x.ends = x.slots[:0], x.arena[:0], x.ends[:0]
}
