package postgres

import (
	"context"
	"strconv"

	"walrock/internal/change"
)

// Sibling is the slot of one shard of the pipeline file. An unsharded pipeline is shard 0 of 1.
type Sibling struct {
	Name         string
	Index, Count int
	Active       bool
	// Confirmed is zero for a slot that cannot be read.
	Confirmed change.LSN
}

// Siblings lists the slots of all of the file's shards, under any count and ours included, oldest position first.
func (s *Source) Siblings(ctx context.Context) (siblings []Sibling, err error) {
	var one Sibling
	var shard []string
	err = eachRow(ctx, s.control, `
		SELECT slot_name::text, regexp_match(slot_name, '_(\d{1,2})of(\d{1,2})$'), active,
			CASE WHEN `+s.lostSlot()+` THEN 0 ELSE coalesce(confirmed_flush_lsn - '0/0', 0)::int8 END
		FROM pg_replication_slots
		WHERE database = current_database() AND plugin = 'pgoutput' AND slot_name ~ ('^' || $1::text || '(_\d{1,2}of\d{1,2})?$')
		ORDER BY confirmed_flush_lsn, slot_name`, []any{s.options.Family},
		[]any{&one.Name, &shard, &one.Active, (*uint64)(&one.Confirmed)}, func() {
			one.Index, one.Count = 0, 1
			if one.Name != s.options.Family {
				one.Index, _ = strconv.Atoi(shard[0]) // they are digits
				one.Count, _ = strconv.Atoi(shard[1])
			}
			siblings = append(siblings, one)
		})
	return siblings, s.explain(err)
}

// CanCopySlots reports whether the server has CopySlot.
func (s *Source) CanCopySlots() bool { return s.version >= v12 }

// CopySlot makes our slot at a sibling's position.
func (s *Source) CopySlot(ctx context.Context, from Sibling) error {
	return s.exec(ctx, `SELECT 1 FROM pg_copy_logical_replication_slot(`+literal(from.Name)+`, `+literal(s.options.Slot)+`, false)`)
}

// DropSibling removes a sibling's slot, as DropSlot does ours.
func (s *Source) DropSibling(ctx context.Context, sibling Sibling) error {
	return s.dropSlot(ctx, sibling.Name)
}

// Readers names the database's pgoutput slots, but for the copies that shortcuts read. PostgreSQL does not say which publication each reads.
func (s *Source) Readers(ctx context.Context) (slots []string, err error) {
	var name string
	err = eachRow(ctx, s.control, `
		SELECT slot_name::text FROM pg_replication_slots
		WHERE database = current_database() AND plugin = 'pgoutput' AND NOT (temporary AND slot_name::text ~ ('^' || $1)) ORDER BY 1`,
		[]any{copyPrefix}, []any{&name}, func() { slots = append(slots, name) })
	return slots, s.explain(err)
}
