// Package pipeline runs a pipeline: the goroutines, the retries and the copy's steps.
//
// Run goes through sessions. A session lasts for as long as one replication
// connection holds the slot, and starts from nothing but the saved state, so a lost
// connection and a crash are mended in the same way. In a session:
//
//   - the reader deals the stream out to the lanes' queues, and reports to PostgreSQL;
//   - a worker for each lane plans, alters, copies and loads its sink table, one thing at a time;
//   - the supervisor reads the source's catalog and the operator's requests;
//   - the saver writes records and positions, and only then may they be acknowledged.
package pipeline
