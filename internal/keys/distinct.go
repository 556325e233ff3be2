package keys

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
	if len(key) == len(d.last) {
		// Serial numbers differ only at their end, so little is left to copy.
		for i, last := range d.last {
			if key[i] != last {
				for j := i; j < len(key); j++ {
					d.last[j] = key[j]
				}
				return key[i] > last
			}
		}
		return false
	}
	added = len(key) > len(d.last)
	d.last = append(d.last[:0], key...)
	return added
}
