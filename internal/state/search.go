package state

import (
	"context"
	"maps"
	"slices"

	"walrock/internal/starrocks"
)

// Search finds the records of a pipeline's slots. They count as ours in one of the pipeline's
// Own databases, and elsewhere (routes change) if they are of the same source database.
type Search struct {
	Sink                     *starrocks.Client
	Own                      []string
	SystemID, SourceDatabase string
}

// Head finds a slot's records, and reads only its Pipeline and Requests. It returns a nil Saved if there are none.
func (s Search) Head(ctx context.Context, slot string) (Store, *Saved, error) {
	found, err := s.Sink.FindTables(ctx, TableName)
	if err != nil {
		return Store{}, nil, err
	}
	for _, wantOwn := range []bool{true, false} {
		for _, database := range found {
			if slices.Contains(s.Own, database) != wantOwn {
				continue
			}
			store := Store{s.Sink, database, slot}
			saved, err := store.kinds(ctx, string(PipelineItem), requestKind)
			if err != nil && (wantOwn || starrocks.ClassOf(err) != starrocks.Denied) {
				return Store{}, nil, err
			}
			if err == nil && saved.Pipeline != nil && (wantOwn || saved.Pipeline.SystemID == s.SystemID && saved.Pipeline.Database == s.SourceDatabase) {
				return store, saved, nil
			}
		}
	}
	return Store{}, nil, nil
}

// Whole is Head, with every record read.
func (s Search) Whole(ctx context.Context, slot string) (Store, *Saved, error) {
	store, saved, err := s.Head(ctx, slot)
	if saved != nil {
		saved, err = store.Read(ctx)
	}
	if saved == nil || saved.Pipeline == nil { // it may just have been removed
		return Store{}, nil, err
	}
	return store, saved, nil
}

// Lanes reads the lanes of some slots.
func (s Search) Lanes(ctx context.Context, slots []string) (lanes []*Lane, err error) {
	for _, slot := range slots {
		_, saved, err := s.Whole(ctx, slot)
		if err != nil {
			return nil, err
		} else if saved != nil {
			lanes = slices.AppendSeq(lanes, maps.Values(saved.Lanes))
		}
	}
	return lanes, nil
}
