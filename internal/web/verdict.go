package web

import (
	"time"

	"walrock/internal/pipeline"
	"walrock/internal/plan"
	"walrock/internal/status"
	"walrock/internal/words"
)

// tolerableLag is how far, beyond the flush interval, StarRocks may be behind while all is called well.
const tolerableLag = time.Minute

// tone is how the page colours something.
type tone string

const (
	good    tone = "good"
	busy    tone = "busy"
	quiet   tone = "quiet"
	warning tone = "warning"
	bad     tone = "bad"
)

// verdict is the page's headline: the worst thing that is true.
type verdict struct {
	Tone tone   `json:"tone"`
	Text string `json:"text"`
}

func judge(s pipeline.Snapshot, flushInterval time.Duration) verdict {
	counts := status.Counts(s.Tables)
	switch {
	case s.Phase == pipeline.Starting:
		return verdict{quiet, "Starting"}
	case s.Phase == pipeline.Standby:
		return verdict{quiet, "Standing by"}
	case s.Phase == pipeline.Halted:
		return verdict{bad, "Halted until a resync"}
	case s.Phase == pipeline.Retrying:
		return verdict{bad, "Not replicating"}
	case s.Trouble != "":
		return verdict{bad, "StarRocks takes no loads"}
	case counts[plan.Stopped] > 0:
		return verdict{bad, tables(counts[plan.Stopped], "is stopped", "are stopped")}
	case counts[plan.Differs] > 0:
		return verdict{warning, tables(counts[plan.Differs], "differs from its source", "differ from their sources")}
	case slotAtRisk(s):
		return verdict{warning, "The slot is near its WAL limit"}
	case counts[plan.Copying] > 0:
		return verdict{busy, tables(counts[plan.Copying], "is being copied", "are being copied")}
	case s.Total().Lag > flushInterval+tolerableLag:
		return verdict{warning, "StarRocks is behind"}
	case counts[plan.Live] == 0:
		return verdict{quiet, "No table to replicate"}
	case counts[plan.Live] == 1:
		return verdict{good, "The table is live"}
	}
	return verdict{good, "All " + tables(counts[plan.Live], "is live", "are live")}
}

func tables(n int, one, many string) string {
	return words.Count(n, "table "+one, "tables "+many)
}

// slotAtRisk reports whether the slot has used over half of max_slot_wal_keep_size.
func slotAtRisk(s pipeline.Snapshot) bool {
	return s.Slot.Headroom != nil && *s.Slot.Headroom < s.Slot.Retained
}
