package verify

import (
	"bytes"
	"context"
	"hash/maphash"
	"slices"

	"walrock/internal/change"
	"walrock/internal/mapping"
	"walrock/internal/postgres"
	"walrock/internal/starrocks"
)

// source is one table that feeds the sink table.
type source struct {
	*mapping.Program
	digester *mapping.Digester
	inverse  inverse
}

// places gives each suspect's index by its key.
func places(suspects []*suspect) map[string]int {
	byKey := make(map[string]int, len(suspects))
	for i, s := range suspects {
		byKey[s.key] = i
	}
	return byKey
}

func (t *table) findInSink(ctx context.Context, suspects []*suspect) ([]sight, error) {
	first := t.sources[0]
	var keys []change.Row
	for _, s := range suspects {
		if key := []byte(s.key); mapping.KeyFits(key) {
			values, err := first.KeyValues(key)
			if err != nil {
				return nil, err
			}
			keys = append(keys, values)
		}
	}
	columns, keyCount := first.SinkColumns()
	sights, byKey, sinkKey := make([]sight, len(suspects)), places(suspects), first.SinkKey()
	var key []byte
	return sights, t.Sink.Scan(ctx, t.lane.Target.Name, slices.Concat(columns[:keyCount], t.columns), starrocks.KeyIn(columns[:keyCount], keys), func(row change.Row) error {
		key = sinkKey(key[:0], row)
		if i, wanted := byKey[string(key)]; wanted {
			sights[i] = sight{rows: 1, digest: first.digester.Sink(row[keyCount:])}
		}
		return nil
	})
}

// search is one look for some keys in the sources.
type search struct {
	*table
	suspects []*suspect
	wanted   map[string]int
	sights   []sight
	key      []byte
}

// findInSources tries the cheapest way first: where a key was last seen, then the rows that could have it, then all rows.
func (t *table) findInSources(ctx context.Context, suspects []*suspect) ([]sight, error) {
	s := &search{table: t, suspects: suspects, wanted: map[string]int{}, sights: make([]sight, len(suspects))}
	handles := make([][]change.Row, len(t.sources))
	for i, suspect := range suspects {
		if suspect.handle != nil && len(t.sources[suspect.at].Table.Key) > 0 {
			handles[suspect.at], s.wanted[suspect.key] = append(handles[suspect.at], suspect.handle), i
		}
	}
	for at, source := range t.sources {
		if err := s.lookUp(ctx, at, source.Handle, handles[at]); err != nil {
			return nil, err
		}
	}
	clear(s.wanted)
	for i, suspect := range suspects {
		if s.sights[i].rows == 0 {
			s.wanted[suspect.key] = i
		}
	}
	for at := 0; at < len(t.sources) && len(s.wanted) > 0; at++ {
		if err := s.lookEverywhere(ctx, at); err != nil {
			return nil, err
		}
	}
	return s.sights, nil
}

func (s *search) lookEverywhere(ctx context.Context, at int) error {
	source := s.sources[at]
	if handles, known := source.inverse.handles(source.Program, s.wanted); known {
		return s.lookUp(ctx, at, source.Handle, handles)
	}
	// It takes one snapshot to show that a row is nowhere: between two, it could move.
	return s.read(ctx, at, func(reader *postgres.Reader, slots []int, row change.Row, each func() error) error {
		extent, err := reader.Extent(ctx)
		const pagesAtOnce = 2048
		for page := int64(0); err == nil && page < extent.Pages; page += pagesAtOnce {
			err = reader.Pages(ctx, page, min(page+pagesAtOnce, extent.Pages), slots, row, each)
		}
		return err
	})
}

func (s *search) lookUp(ctx context.Context, at int, keySlots []int, handles []change.Row) error {
	if len(handles) == 0 {
		return nil
	}
	// A row that is asked for twice would be counted twice.
	compare := func(a, b change.Row) int { return slices.CompareFunc(a, b, bytes.Compare) }
	slices.SortFunc(handles, compare)
	handles = slices.CompactFunc(handles, func(a, b change.Row) bool { return compare(a, b) == 0 })
	return s.read(ctx, at, func(reader *postgres.Reader, slots []int, row change.Row, each func() error) error {
		return reader.Lookup(ctx, keySlots, handles, slots, row, func(int) error { return each() })
	})
}

// read notes the wanted keys among the rows that a query gives.
func (s *search) read(ctx context.Context, at int, query func(*postgres.Reader, []int, change.Row, func() error) error) error {
	source := s.sources[at]
	reader, err := s.Source.Read(ctx, source.Table)
	if err != nil {
		return err
	}
	defer reader.Close()
	version := reader.WithVersions()
	slots, row := slices.Concat(source.RowInputs, source.Handle, []int{version}), make(change.Row, version+1)
	slices.Sort(slots)
	source.Stamp(mapping.Inserted, 0)
	return query(reader, slices.Compact(slots), row, func() error {
		copy(source.Row, row[:version])
		s.note(at, row[version])
		return nil
	})
}

var versionSeed = maphash.MakeSeed()

// note takes in the row that a source has at hand.
func (s *search) note(at int, version []byte) {
	source := s.sources[at]
	passes, bad := source.Passes()
	if !passes && bad == nil {
		return
	}
	s.key, _ = source.AppendKey(s.key[:0]) // one that does not fit is in no sink
	i, wanted := s.wanted[string(s.key)]
	if !wanted {
		return
	}
	sight, suspect := &s.sights[i], s.suspects[i]
	var digest uint64
	if bad == nil {
		digest, bad = source.digester.Source()
	}
	// Sums, since rows that share a key come in any order.
	sight.rows, sight.digest, sight.unfit = sight.rows+1, sight.digest+digest, sight.unfit || bad != nil
	sight.version += maphash.Bytes(versionSeed, version)
	if suspect.at, suspect.handle = at, nil; sight.rows == 1 {
		for _, slot := range source.Handle {
			suspect.handle = append(suspect.handle, bytes.Clone(source.Row[slot]))
		}
	}
}
