package web

import "walrock/internal/pipeline"

// Total is the activity of all sink tables together: the sum of each count, and the greatest lag.
func Total(s pipeline.Snapshot) (all pipeline.SinkActivity) {
	for _, sink := range s.Sinks {
		all.CopiedRows += sink.CopiedRows
		all.StreamedRows += sink.StreamedRows
		all.MendedRows += sink.MendedRows
		all.AlteredValues += sink.AlteredValues
		all.Loads += sink.Loads
		all.Bytes += sink.Bytes
		all.Errors += sink.Errors
		all.Lag = max(all.Lag, sink.Lag)
	}
	return all
}
