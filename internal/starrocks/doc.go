// Package starrocks is everything that walrock says to StarRocks 3.3 to 4.x:
// the catalog and DDL over the MySQL protocol, and Stream Load over HTTP.
//
// Start with [Open]. A [Client] is safe for concurrent use. It makes one attempt
// per call and leaves retries to its caller, who learns what to do from an
// [Error]: its [Class] says why the call failed and, for a load, its [Outcome]
// says whether the rows may be there all the same.
//
// StarRocks does not order DDL against open loads. A load that is open across a
// TRUNCATE reports success and writes nothing, one across a SWAP fills the old
// table, and any open load holds up a MODIFY COLUMN. Settle a table's loads first.
package starrocks
