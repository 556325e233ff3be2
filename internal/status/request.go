package status

import (
	"context"
	"crypto/rand"

	"walrock/internal/state"
)

// Request asks the running processes, or the next ones, for work on the chosen tables.
// A request is removed in the same write as the records that take it in.
func (looks Looks) Request(ctx context.Context, request state.Request) error {
	for _, l := range looks {
		if err := l.RequireState(); err != nil {
			return err
		}
		if request.Tables = l.Chosen; l.Halt != nil && !request.LiftsHalt() {
			return l.Halt
		}
	}
	for _, l := range looks {
		request.ID, request.Tables = rand.Text(), l.Chosen
		if err := l.Store.Write(ctx, state.NewLedger(l.Store.Slot), map[state.Item]state.Record{request.Item(): &request}); err != nil {
			return err
		}
	}
	return looks.Again(ctx)
}
