package keys

import (
	"encoding/binary"
	"hash/maphash"
	"slices"
)

const (
	fanOut    = 64
	blockSize = 32 << 10
	// groupLimit is the most bytes that are grouped in memory at once.
	groupLimit = 4 << 20
)

// Set collects entries, each a key and a note, and then gives each key with all its
// notes. It takes about 16 MiB at any size, and a temporary file once it is large.
// It is not safe for concurrent use.
type Set struct {
	seed    maphash.Seed
	parts   [fanOut]part
	scratch Scratch
	limit   int
}

// part holds the entries whose keys share a hash.
type part struct {
	tail   []byte
	blocks []block
	size   int
}

type block struct {
	offset int64
	size   int
}

// NewSet makes an empty Set whose file is in dir. Close it after use.
func NewSet(dir string) *Set {
	return &Set{seed: maphash.MakeSeed(), scratch: Scratch{Dir: dir}, limit: groupLimit}
}

// Close frees the file.
func (s *Set) Close() { s.scratch.Clear() }

// Add copies an entry into the set.
func (s *Set) Add(key, note []byte) error {
	p := &s.parts[maphash.Bytes(s.seed, key)%fanOut]
	before := len(p.tail)
	p.tail = AppendField(AppendField(p.tail, key), note)
	p.size += len(p.tail) - before
	if len(p.tail) < blockSize {
		return nil
	}
	offset, err := s.scratch.Append(p.tail)
	p.blocks, p.tail = append(p.blocks, block{offset, len(p.tail)}), p.tail[:0]
	return err
}

// AppendField appends a field that CutField can find the end of.
func AppendField(dst, field []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(field))), field...)
}

// CutField takes the first field that AppendField wrote.
func CutField(data []byte) (field, rest []byte) {
	size, n := binary.Uvarint(data)
	end := n + int(size)
	return data[n:end:end], data[end:]
}

// Each calls visit once for every key, in no order. The slices are valid only during the call.
func (s *Set) Each(visit func(key []byte, notes [][]byte) error) error {
	return s.each(&grouper{}, visit, -1)
}

func (s *Set) each(g *grouper, visit func([]byte, [][]byte) error, parentSize int) error {
	for i := range s.parts {
		p := &s.parts[i]
		var err error
		// A part that splitting did not shrink is one key many times over.
		if p.size > s.limit && p.size != parentSize {
			err = s.split(p, g, visit)
		} else {
			g.data = g.data[:0]
			if err = s.read(p, func(data []byte) error { g.data = append(g.data, data...); return nil }); err == nil {
				err = g.group(visit)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Set) read(p *part, each func(entries []byte) error) error {
	var data []byte
	for _, b := range p.blocks {
		data = slices.Grow(data[:0], b.size)[:b.size]
		if _, err := s.scratch.ReadAt(data, b.offset); err != nil {
			return err
		}
		if err := each(data); err != nil {
			return err
		}
	}
	return each(p.tail)
}

func (s *Set) split(p *part, g *grouper, visit func([]byte, [][]byte) error) error {
	finer := NewSet(s.scratch.Dir)
	finer.limit = s.limit
	defer finer.Close()
	err := s.read(p, func(entries []byte) (err error) {
		for len(entries) > 0 && err == nil {
			var key, note []byte
			key, entries = CutField(entries)
			note, entries = CutField(entries)
			err = finer.Add(key, note)
		}
		return err
	})
	if err != nil {
		return err
	}
	return finer.each(g, visit, p.size)
}

// grouper groups the entries of one part.
type grouper struct {
	data  []byte
	index Index
	last  []int32 // for each key, its latest link
	links []link
	notes [][]byte
}

type link struct{ note, previous int32 }

func (g *grouper) group(visit func([]byte, [][]byte) error) error {
	g.index.Reset()
	g.last, g.links = g.last[:0], g.links[:0]
	for rest := g.data; len(rest) > 0; {
		var key []byte
		key, rest = CutField(rest)
		id, added := g.index.Add(key)
		if added {
			g.last = append(g.last, -1)
		}
		g.links = append(g.links, link{int32(len(g.data) - len(rest)), g.last[id]})
		g.last[id] = int32(len(g.links) - 1)
		_, rest = CutField(rest)
	}
	for id, at := range g.last {
		for g.notes = g.notes[:0]; at >= 0; at = g.links[at].previous {
			note, _ := CutField(g.data[g.links[at].note:])
			g.notes = append(g.notes, note)
		}
		if err := visit(g.index.Key(id), g.notes); err != nil {
			return err
		}
	}
	return nil
}
