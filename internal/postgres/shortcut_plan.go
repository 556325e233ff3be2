package postgres

import (
	"context"
	"errors"

	"walrock/internal/change"
)

// Sizes of WAL.
const (
	// The least piece takes PostgreSQL about a third of a second, and the largest is six times that.
	shortcutPiece = 16 << 20
	// shortestShortcut is the least that repays a connection and a slot.
	shortestShortcut = 2 * shortcutPiece
	// smallTransaction is the mean size up to which a walsender's writes for each begin and commit are much of its
	// work. At three times that, a shortcut can be the slower way.
	smallTransaction = 1 << 10
	// Each piece is decoded from the slot's restart point, and past mostDecodedAgain that costs more than SQL saves.
	// An open transaction holds that point back, so this also limits how large a one can be in a piece.
	mostDecodedAgain = 256 << 20
	// Each message that SQL gives saves more than it takes to decode savedByMessage again. Others' messages
	// can so keep a shortcut going beside a huge transaction, but its own cannot, since it gives none while it is open.
	savedByMessage = 1 << 10
	// Rows are narrow if the first sampleSize of the backlog gives a message for each narrowRow, indexes and all.
	sampleSize, narrowRow = 2 << 20, 256
	// mostDecodedForSample bounds what the sample adds to a start, where a long transaction commits within it.
	mostDecodedForSample = 64 << 20
)

// pieceMemory is the work_mem in which the server holds a piece. One that is larger goes to a file there.
const pieceMemory = 64 << 20

// Shortcut is a plan to read the start of the stream by SQL, which spares a walsender's write
// for each message. The walsender holds the slot all the same. The zero Shortcut is none.
type Shortcut struct {
	// Until parts the commits that SQL gives from those that the walsender does. It is the start of
	// a page, where no record begins, so the two agree on which side each commit lies.
	Until   change.LSN
	TempDir string

	piece change.LSN
}

// yield is what a piece of WAL gave.
type yield struct{ wal, messages, bytes int64 }

// pieceEnd is where the piece that begins at a position ends. Pieces grow with what each
// must decode again, for as long as they would fit in the server's memory, to judge by the last.
func (p Shortcut) pieceEnd(restart, at change.LSN, last yield) (change.LSN, error) {
	again, most := int64(at-restart), max(mostDecodedAgain, last.messages*savedByMessage)
	if again > most {
		return 0, errors.New("each piece would decode too much WAL again, as behind a long transaction")
	}
	const storedRow = 48 // what the server adds to a message that it holds
	fits := last.wal * pieceMemory / max(last.bytes+last.messages*storedRow, 1)
	return min(at+max(change.LSN(min(again, most-again, fits, 6*int64(p.piece))), p.piece), p.Until), nil
}

// PlanShortcut finds whether the slot has a backlog of small transactions or narrow rows, and how much of it to read by SQL.
// The slot may keep all of that WAL until the end, so it is at most mostWAL bytes.
func (s *Source) PlanShortcut(ctx context.Context, mostWAL int64, tempDir string) (Shortcut, error) {
	// Earlier releases have faults in starting to decode again and again in one session, and send empty transactions.
	if s.version < v15+3 {
		return Shortcut{}, nil
	}
	slot, err := s.Slot(ctx)
	if err != nil || slot.Retained < shortestShortcut {
		return Shortcut{}, err
	}
	settings, err := s.Settings(ctx)
	if err != nil {
		return Shortcut{}, err
	}
	b := backlog{slot: slot, settings: settings, shards: max(s.options.Shards, 1)}
	err = s.queryRow(ctx, `SELECT (pg_current_wal_flush_lsn() - '0/0')::int8, coalesce(restart_lsn - '0/0', 0)::int8, coalesce(age(catalog_xmin), 0),
			set_config('tcp_user_timeout', $2, true) <> '0'
		FROM pg_replication_slots WHERE slot_name = $1`, []any{s.options.Slot, longestSilence},
		(*uint64)(&b.flushed), (*uint64)(&b.restart), &b.transactions, &b.dropsSilentClients)
	if err != nil {
		return Shortcut{}, err
	}
	until := slot.Confirmed + change.LSN(b.worthReading(mostWAL))
	if until == slot.Confirmed || !b.hasSmallTransactions() && !s.hasNarrowRows(ctx, b) {
		return Shortcut{}, nil
	}
	return Shortcut{Until: until - until%s.walPageSize, TempDir: tempDir, piece: shortcutPiece}, nil
}

// backlog is what lies between a slot and the end of the WAL.
type backlog struct {
	slot             Slot
	settings         Settings
	shards           int
	restart, flushed change.LSN
	// transactions are those of all databases since about the restart point.
	transactions int64
	// dropsSilentClients is false where the server takes tcp_user_timeout and ignores it, as some builds and all Unix sockets do.
	dropsSilentClients bool
}

func (b backlog) hasSmallTransactions() bool {
	return int64(b.flushed-b.restart) <= b.transactions*smallTransaction
}

// hasNarrowRows looks at the start of the backlog, and leaves the slot where it is. Whatever makes that fail is for the stream to tell.
func (s *Source) hasNarrowRows(ctx context.Context, b backlog) bool {
	start := b.slot.Confirmed
	if start-b.restart > mostDecodedForSample {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	conn, err := s.connectToDecode(ctx)
	if err != nil {
		return false
	}
	defer hangUp(conn.PgConn())
	var messages int64
	err = conn.QueryRow(ctx, `SELECT count(*) FROM pg_logical_slot_peek_binary_changes`+changesArguments+` WHERE lsn >= $4`,
		s.options.Slot, (start + sampleSize).String(), Quote(s.options.Publication), start.String()).Scan(&messages)
	return err == nil && messages >= sampleSize/narrowRow
}

// worthReading is how many bytes of WAL a Shortcut may cover, or zero.
func (b backlog) worthReading(mostWAL int64) int64 {
	size := min(int64(b.flushed)-int64(b.slot.Confirmed), mostWAL)
	if b.slot.Headroom != nil {
		size = min(size, *b.slot.Headroom/2)
	}
	switch {
	case size < shortestShortcut,
		b.slot.Confirmed-b.restart > mostDecodedAgain,
		b.settings.FreeSlots < 2*b.shards, // the other shards may each take two, and the last is left for whoever needs one
		!b.dropsSilentClients,             // the copy would keep WAL for as long as we were frozen
		b.settings.StandbysFirst:          // a copy of the slot would not wait for them
		return 0
	}
	return size
}
