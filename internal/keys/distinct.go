package keys

import "encoding/binary"

const word = 8

// Distinct makes sure that keys differ. With no Index it remembers only the last, and so can vouch only for keys that ascend.
type Distinct struct {
	Index *Index
	last  []byte
}

// Add reports whether the key is sure to be new.
func (d *Distinct) Add(key []byte) (added bool) {
	if d.Index != nil {
		_, added = d.Index.Add(key)
		return added
	}
	if len(key) != len(d.last) || len(key) < word {
		added = len(key) > len(d.last) || len(key) == len(d.last) && string(key) > string(d.last)
		d.last = append(d.last[:0], key...)
		return added
	}
	// A word at a time, of which the last may overlap the one before.
	for at, end := 0, len(key)-word; ; at = min(at+word, end) {
		now, before := binary.BigEndian.Uint64(key[at:]), binary.BigEndian.Uint64(d.last[at:])
		if at == end { // as with serial numbers
			binary.BigEndian.PutUint64(d.last[at:], now)
			return now > before
		} else if now != before {
			copy(d.last, key)
			return now > before
		}
	}
}
