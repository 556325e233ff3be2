package pipeline

import (
	"walrock/internal/config"
	"walrock/internal/connect"
	"walrock/internal/lane"
)

// budget shares out the memory for rows in flight: a quarter to the queues, a quarter
// to the batches being loaded, and a half to copies. Those of small tables may take a sixteenth more.
type budget struct {
	queues lane.Limits
	// batches bounds the weight of all batches being loaded, and batchBody one's JSON.
	batches, batchBody int64
	// copyBody is the size of a copy's loads. Each worker has memory for two.
	copyBody int64
	// smallCopy is the most that a worker may have in flight and yet give up its turn.
	smallCopy int64

	copyWorkers, batchLoads, spareLoads int
}

func newBudget(cfg *config.Config) budget {
	// StarRocks parses a JSON body whole, and refuses one above 100 MB.
	const largestBody = 64 << 20
	memory, workers := cfg.Pipeline.Memory, connect.Workers(cfg)
	transaction := min(memory/5, largestBody*2/3)
	b := budget{
		queues:      lane.Limits{Memory: memory / 4, Full: transaction * 7 / 8, Transaction: transaction},
		batches:     memory / 4,
		batchBody:   transaction * 3 / 2,
		copyBody:    min(max(memory/2/int64(ownLoads*workers), 1<<20), largestBody),
		copyWorkers: workers,
		batchLoads:  8,
	}
	if cfg.Sink.IOThreads > 0 {
		b.batchLoads = cfg.Sink.IOThreads
	}
	const mostSpareLoads = 4
	b.spareLoads = min(b.batchLoads/2, mostSpareLoads) // they use the batches' channels
	b.smallCopy = memory / 16 / mostSpareLoads
	return b
}

// shareOf is how much of batches a batch takes while it is loaded.
func (b budget) shareOf(batch *lane.Batch) int64 {
	const least = 1 << 20 // even a batch of one row takes buffers
	// A lane that is catching up from disk must still leave room for the others.
	fetched := min(batch.Weight+batch.OnDisk(), b.queues.Transaction)
	return min(max(batch.Weight, fetched, least), b.batches)
}
