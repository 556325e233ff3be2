package starrocks

import "strings"

// A symptom is a fragment of a server's message. StarRocks gives nearly every
// failure the same number, and its wording drifts between releases.
type symptom struct {
	fragment string // in lower case
	class    Class
	// undone is set where a load that fails this way was surely rolled back.
	undone bool
	fix    string
}

const (
	fixRate     = "load less often, or give StarRocks more capacity"
	fixMemory   = "use smaller batches, or give the back ends more memory"
	fixNodes    = "check that the back ends are up"
	fixOperator = "a StarRocks administrator must see to it"
	fixColumns  = "compare the table's columns with the source's"
	fixLogin    = "check the sink's user name and password"
	fixSize     = "use smaller batches"
	fixProxy    = "if it recurs, have the proxy pass requests through, or follow the front end's redirects"

	nameHeldFragment = "already exists in column id"
	badLabelFragment = "label format error"
)

var symptoms = []symptom{
	{"transaction status unknown", Interrupted, false, ""},
	{"call frontend service failed", Unreachable, false, "check that the back ends can reach the front end"},
	{"current fe is not master", Interrupted, false, ""},
	{"transaction not found", Interrupted, false, ""},
	{"no transaction found by label", Interrupted, false, ""},
	{"can not commit aborted", Interrupted, false, ""},
	{"transaction is aborted", Interrupted, false, ""},
	{"transaction in processing", Interrupted, false, ""},
	{"transaction with label", Interrupted, false, fixProxy},
	{"transaction with op[", Interrupted, false, fixProxy},
	{"publish timeout", SlowDown, false, fixNodes},
	{"reached timeout", Interrupted, false, ""},
	{"reached its timeout", Interrupted, false, ""},
	{"query timeout", Interrupted, false, ""},
	{"fe rpc failure", Unreachable, false, ""},
	{"timeout by txn manager", Interrupted, true, "if it recurs, raise the load timeout"},
	{"user cancel", Interrupted, true, ""},
	{"perhaps this table is doing schema change", Interrupted, true, ""},
	{"not found tablet", Interrupted, true, ""},

	{"no backend alive", Unreachable, true, fixNodes},
	{"no backend or compute node alive", Unreachable, true, fixNodes},
	{"no available backends", Unreachable, true, fixNodes},
	{"backend node not found", Unreachable, true, fixNodes},
	{"service is shutting down", Unreachable, true, ""},

	{"too many versions", SlowDown, true, fixRate},
	{"too large compaction score", SlowDown, true, fixRate},
	{"ingestion slowdown", SlowDown, true, fixRate},
	{"current running txns on db", SlowDown, true, fixRate},
	{"txn num per be exceeds limit", SlowDown, true, fixRate},
	{"exceed http cuncurrent limit", SlowDown, true, fixRate}, // sic
	{"memory limit exceeded", SlowDown, true, fixMemory},
	{"memory of ", SlowDown, false, fixMemory},
	{"primary key memory usage exceeds the limit", SlowDown, true, fixOperator},
	{"primary-key index exceeds the limit", SlowDown, true, fixOperator},
	{"tablet is in error state", SlowDown, true, fixOperator},
	{"data size exceeds quota", SlowDown, true, fixOperator},

	{"schema change operation is in progress", Busy, true, ""},
	{"is doing insert overwrite job", Busy, true, ""},
	{"table state is schema_change", Busy, true, ""},

	{"too many filtered rows", Rejected, true, fixColumns},
	{"primary key size exceed the limit", Rejected, true, "shorten the key, or raise primary_key_limit_size on the back ends"},
	{"failed to parse", Rejected, true, ""},
	{"failed to iterate", Rejected, true, ""},
	{"illegal json", Rejected, true, ""},
	{"data quality error", Rejected, true, ""},
	{"exceed the max size", TooLarge, true, fixSize},
	{"body exceed max size", TooLarge, true, fixSize},
	{"body size", TooLarge, true, fixSize},

	{"access denied", Denied, true, fixLogin},
	{"no valid basic authorization", Denied, true, fixLogin},

	{"unknown database", Missing, true, "create the database"},
	{"unknown table", Missing, true, ""},
	{"unknown column", Missing, true, fixColumns},
	{" is not found", Missing, false, ""},
	{"does not exist", Missing, false, ""},
	{"cannot be resolved", Missing, true, fixColumns},
	{"column has no default value", Missing, true, "make that column nullable, or give it a default"},
	{"mapping column is not in table", Missing, true, fixColumns},

	{"invalid default value", BadDefault, true, ""},
	{"unsupported default expr", BadDefault, true, ""},

	{"replication num should be less than", Invalid, true, "start more back ends, or lower the table property replication_num"},
	{"insecure transport are prohibited", Invalid, true, "turn on TLS for the sink"},
	{badLabelFragment, Invalid, true, ""},
	{"must provide all sort key columns", Invalid, true, ""},
	{"not in partial update columns", Invalid, true, ""},
	{"only primary key table support", Invalid, true, ""},
	{"duplicate column", Invalid, true, ""},
	{"unknown properties", Invalid, true, "correct the table properties"},
	{"unsupported compression type", Invalid, true, "choose another compression"},
	{"no partitions have data", Invalid, true, ""},
	{"all partitions have no load data", Invalid, true, ""},
	{"can not ", Invalid, false, ""},
	{"precision should range", Invalid, true, ""},
	{"type p must be greater", Invalid, true, ""},
	{"in-memory index is not supported", Invalid, true, "remove the table property enable_persistent_index"},
	{"cannot shorten", Invalid, true, ""},
	{"json needs minimum length", Invalid, true, ""},
	{"is not key column", Invalid, true, ""},
	{"must be key column", Invalid, true, ""},
}

// recognise finds the symptom that comes first in a message, since what follows
// it may be a name or a value that happens to read like another.
func recognise(message string) symptom {
	lower := strings.ToLower(message)
	found, first := symptom{class: Unknown}, len(lower)
	for _, s := range symptoms {
		if at := strings.Index(lower, s.fragment); at >= 0 && at < first {
			found, first = s, at
		}
	}
	return found
}
