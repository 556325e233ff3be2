// Package verify compares sink tables with their sources while both are being written.
//
// A scan.Comparison reads each side once, at no single instant, so what it finds are only
// suspects. Each is then watched on both sides while the lane passes a fresh position, a few times over:
//
//   - If the two sides agree at any look, the suspect is cleared.
//   - If its source row kept one version (xmin) from before that position until after
//     the sink was read, the sink had every reason to equal it. That proves a difference.
//   - An absent row has no version. Such a difference, and one of a row that never rests,
//     stands if the sink's row stayed the same and no look agreed, through every round.
//   - Otherwise the stream is rewriting the row, and it is counted as changing.
//
// With no process running the sink is still, and one more look at the source settles each suspect.
package verify
