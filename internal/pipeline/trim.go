package pipeline

import (
	"cmp"
	"math"

	"walrock/internal/lane"
)

// trimmer shortens a lane's batches, each at a commit. Its limits count changes, and zero is none.
type trimmer struct {
	// most keeps bodies within their limit, since a row's JSON can be far larger than its change.
	most int
	// once is for the next batch alone.
	once    int
	trimmed bool // the last batch was
}

func (t *trimmer) trim(b *lane.Batch) {
	limit := min(cmp.Or(t.most, math.MaxInt), cmp.Or(t.once, math.MaxInt))
	t.trimmed, t.once = limit < b.Len() && b.Trim(limit), 0
}

// tooLarge notes that so many rows have filled a body.
func (t *trimmer) tooLarge(rows int) { t.most = max(min(rows, cmp.Or(t.most, rows))/2, 1) }

// roomy notes that a batch's body has left much room.
func (t *trimmer) roomy() {
	if t.most *= 2; !t.trimmed {
		t.most = 0
	}
}
