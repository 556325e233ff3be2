package convert

import (
	"bytes"
	"hash/maphash"
	"slices"
	"sync"
)

// keySet holds hashes of the keys of the open objects. With 64 bits and a random
// seed, two keys are not mistaken for one in practice, and that would only name a misfit.
type keySet struct {
	hashes  []uint64
	scratch []byte
}

var (
	keySets = sync.Pool{New: func() any { return new(keySet) }}
	keySeed = maphash.MakeSeed()
)

func (s *keySet) push(key []byte) {
	if bytes.IndexByte(key, '\\') >= 0 {
		s.scratch = appendUnescaped(s.scratch[:0], key)
		key = s.scratch
	}
	s.hashes = append(s.hashes, maphash.Bytes(keySeed, key))
}

// popHasRepeat forgets the last n keys, and reports whether two were the same.
func (s *keySet) popHasRepeat(n int) bool {
	last := s.hashes[len(s.hashes)-n:]
	s.hashes = s.hashes[:len(s.hashes)-n]
	slices.Sort(last)
	return len(slices.Compact(last)) < n
}
