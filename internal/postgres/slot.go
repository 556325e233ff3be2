package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"walrock/internal/change"
)

// Slot is the state of the pipeline's replication slot.
type Slot struct {
	Exists bool
	// HolderPID is the process that holds it, or zero. That is a walsender, or for a moment a query that samples it.
	HolderPID int32
	// Lost means that PostgreSQL has invalidated it.
	Lost      bool
	Confirmed change.LSN
	// Retained is the WAL that it keeps on disk, and Headroom how much more it may
	// keep before it is lost (nil for no limit), in bytes.
	Retained int64
	Headroom *int64

	lacksFailover bool
}

// Slot looks the slot up. A slot of that name that walrock cannot read is a problem.
func (s *Source) Slot(ctx context.Context) (Slot, error) {
	slot := Slot{Exists: true}
	var database, plugin string
	err := s.queryRow(ctx, `
		SELECT coalesce(database::text, ''), coalesce(plugin::text, 'physical'), coalesce(active_pid, 0),
			coalesce(confirmed_flush_lsn - '0/0', 0)::int8, coalesce(pg_current_wal_lsn() - restart_lsn, 0)::int8, `+
		s.lostSlot()+`, `+s.since(v13, `safe_wal_size`, `NULL::int8`)+`, `+s.since(v17, `NOT failover`, `false`)+`
		FROM pg_replication_slots WHERE slot_name = $1`, []any{s.options.Slot},
		&database, &plugin, &slot.HolderPID, (*uint64)(&slot.Confirmed), &slot.Retained, &slot.Lost, &slot.Headroom, &slot.lacksFailover)
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return Slot{}, nil
	case err != nil:
		return Slot{}, err
	case plugin != "pgoutput":
		return Slot{}, change.Problemf("slot %s is a %s slot, and walrock reads pgoutput", s.options.Slot, plugin).Fixf("give source.slot.name a new name")
	case database != s.options.Database:
		return Slot{}, change.Problemf("slot %s belongs to database %s", s.options.Slot, database).Fixf("give source.slot.name a new name")
	}
	return slot, nil
}

func (s *Source) lostSlot() string {
	return s.since(v13, `wal_status IS NOT DISTINCT FROM 'lost'`+s.since(v17, ` OR invalidation_reason IS NOT NULL`, ``), `false`)
}

// CreateSlot makes the slot, unless someone else just has. It waits for every
// transaction that has written anything, in any database: see OldestWriter.
func (s *Source) CreateSlot(ctx context.Context) error {
	_, err := s.control.Exec(ctx, `SELECT 1 FROM pg_create_logical_replication_slot($1, 'pgoutput'`+
		s.since(v17, `, failover => true`, ``)+`)`, s.options.Slot)
	if code(err) == codeDuplicate {
		return nil
	}
	return s.explain(err)
}

// OldestWriter names the longest-open transaction that has written something, if any.
func (s *Source) OldestWriter(ctx context.Context) (name string, err error) {
	err = s.queryRow(ctx, `SELECT coalesce((
		SELECT coalesce('PostgreSQL process ' || pid, 'a prepared transaction') FROM pg_locks
		WHERE locktype = 'transactionid' AND mode = 'ExclusiveLock' AND granted ORDER BY age(transactionid) DESC LIMIT 1), '')`, nil, &name)
	return name, err
}

// DropSlot removes the slot if it exists. It returns ErrSlotActive if it is held.
func (s *Source) DropSlot(ctx context.Context) error { return s.dropSlot(ctx, s.options.Slot) }

func (s *Source) dropSlot(ctx context.Context, name string) error {
	err := s.exec(ctx, `SELECT pg_drop_replication_slot(`+literal(name)+`)`)
	switch code(err) {
	case codeNoObject:
		return nil
	case codeInUse:
		return ErrSlotActive
	}
	return err
}

// Holder identifies the walsender that holds the slot, provided that it has this
// process id. It is empty otherwise. An id alone can come round again after a restart.
func (s *Source) Holder(ctx context.Context, pid uint32) (holder string, err error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	err = s.watch.QueryRow(ctx, `SELECT coalesce((
		SELECT a.pid || ' ' || a.backend_start FROM pg_replication_slots s, pg_stat_get_activity($2) a
		WHERE s.slot_name = $1 AND s.active_pid = a.pid), '')`, s.options.Slot, pid).Scan(&holder)
	return holder, s.explain(err)
}
