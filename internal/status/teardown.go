package status

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"walrock/internal/change"
	"walrock/internal/config"
	"walrock/internal/postgres"
	"walrock/internal/state"
)

// Teardown is what there is to remove of a pipeline. Its JSON form is a contract.
type Teardown struct {
	Slots []string `json:"slots"`
	// Publication is empty unless it goes too.
	Publication string `json:"publication,omitempty"`
	// Records names the state tables that hold the slots' records.
	Records []string `json:"records"`
	// Kept says what stays, and why.
	Kept []string `json:"kept"`

	shards Shards
	looks  Looks
}

// PlanTeardown finds what the one shard that cfg is of has left, or else all of the file's. It
// changes nothing, and refuses while a slot is held. Close must follow if it succeeds.
func PlanTeardown(ctx context.Context, cfg *config.Config) (t *Teardown, err error) {
	t = &Teardown{Slots: []string{}, Records: []string{}, Kept: []string{}}
	if t.shards, err = openShards(ctx, cfg, slices.Clone); err != nil {
		return nil, err
	}
	if err := t.survey(ctx); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

func (t *Teardown) survey(ctx context.Context) (err error) {
	if t.looks, err = t.shards.Look(ctx); err != nil {
		return err
	}
	for _, l := range t.looks {
		slot := l.Config.Source.Slot
		if l.Running() {
			return slotInUse(slot)
		} else if l.Slot.Exists {
			t.Slots = append(t.Slots, slot)
		}
		if table := state.Table(l.Store.Database).Name.String(); l.SinkErr != nil {
			t.Kept = append(t.Kept, fmt.Sprintf("any records of slot %s in StarRocks, which cannot be read (%v); run %s when it can", slot, l.SinkErr, commandToRepeat(l.Config)))
		} else if l.ownsRecords() && !slices.Contains(t.Records, table) {
			t.Records = append(t.Records, table)
		} else if l.Saved != nil && !l.ownsRecords() {
			t.Kept = append(t.Kept, fmt.Sprintf("the records of slot %s in %s, which are of another PostgreSQL cluster or database", slot, table))
		}
	}
	others, err := t.otherSlots(ctx)
	switch publication := t.looks[0].Catalog.Publication; {
	case !publication.Exists:
	case !publication.Ours:
		t.Kept = append(t.Kept, fmt.Sprintf("publication %s, which walrock did not create for this pipeline", publication.Name))
	case len(others) > 0:
		t.Kept = append(t.Kept, fmt.Sprintf("publication %s, which slot %s may still read", publication.Name, others[0]))
	default:
		t.Publication = publication.Name
	}
	return err
}

func commandToRepeat(cfg *config.Config) string {
	if shard := cfg.Source.Shard; shard.Count > 1 {
		return fmt.Sprintf("teardown --shard %d/%d", shard.Index, shard.Count)
	}
	return "teardown again"
}

// ownsRecords is false for the records of a pipeline elsewhere that has the same slot name, and may be running.
func (l *Look) ownsRecords() bool {
	return l.Saved != nil && l.Saved.Pipeline.SystemID == l.cluster.SystemID && l.Saved.Pipeline.Database == l.Config.Source.Database
}

func (t *Teardown) otherSlots(ctx context.Context) ([]string, error) {
	slots, err := t.shards[0].Source.Readers(ctx)
	return slices.DeleteFunc(slots, func(slot string) bool { return slices.Contains(t.Slots, slot) }), err
}

func slotInUse(slot string) error {
	return change.Problemf("a process holds slot %s", slot).Fixf("stop walrock run, and any standby, first")
}

// Empty reports whether there is nothing to remove.
func (t *Teardown) Empty() bool {
	return len(t.Slots) == 0 && t.Publication == "" && len(t.Records) == 0
}

// Run removes it all. A slot goes before its records, so that those of a process that has just started are left alone.
func (t *Teardown) Run(ctx context.Context) error {
	for _, l := range t.looks {
		if err := l.Source.DropSlot(ctx); errors.Is(err, postgres.ErrSlotActive) {
			return slotInUse(l.Config.Source.Slot)
		} else if err != nil {
			return err
		}
	}
	if t.Publication != "" {
		if err := t.shards[0].Source.DropPublication(ctx); err != nil {
			return err
		}
	}
	for _, l := range t.looks {
		if !l.ownsRecords() {
			continue
		}
		if err := removeRecords(ctx, l.Store); err != nil {
			return fmt.Errorf("the slot is dropped, but its records stay until you run %s: %w", commandToRepeat(l.Config), err)
		}
	}
	return nil
}

func removeRecords(ctx context.Context, store state.Store) error {
	saved, err := store.Read(ctx)
	if err != nil {
		return err
	}
	records := map[state.Item]state.Record{state.PipelineItem: nil}
	for _, lane := range saved.Lanes {
		records[lane.Item()] = nil
	}
	for _, request := range saved.Requests {
		records[request.Item()] = nil
	}
	// An owner's record is there only if it died with loads in flight. It stays, so that a later run can fence them.
	return store.Write(ctx, saved.Ledger, records)
}

// Close ends the connections.
func (t *Teardown) Close() { t.shards.Close() }
