package config

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

const (
	copiesByPages = "walrock copies by page ranges that it sizes itself"
	flinkInternal = "it tunes Flink's own machinery"
	noHeartbeat   = "walrock acknowledges PostgreSQL's keepalives, so an idle database holds no WAL"
	retriesItself = "walrock retries by itself, with back-off"
	oneBudget     = "walrock sizes its buffers from pipeline.walrock.memory"
)

func sourceOptions() []option {
	return slices.Concat(
		[]option{
			{key: "type", required: true, read: func(f *field) { oneOf(f, "postgres") }},
			{key: "name", form: free, read: onlyALabel},
			{key: "hostname", required: true, read: readHostname},
			{key: "port", read: func(f *field) { f.Source.Port = f.integer(1, 65535) }},
			{key: "username", required: true, read: func(f *field) { f.Source.User = f.text }},
			{key: "password", form: secret, required: true, read: func(f *field) { f.Source.Password = NewSecret(f.text) }},
			{key: "table-id.include-database", read: func(f *field) { f.Source.IncludeDatabase = f.boolean() }},
			{key: "tables", required: true, once: true, read: readTables},
			{key: "tables.exclude", once: true, read: func(f *field) { f.Source.excluded = f.selectors(&Source{}) }},
			{key: "slot.name", required: true, read: readSlot},
			{key: "decoding.plugin.name", read: readPlugin},
			{key: "scan.startup.mode", read: func(f *field) {
				f.Source.Startup = oneOf(f, StartInitial, StartLatestOffset, StartCommittedOffset, StartSnapshot)
			}},
			{key: "schema-change.enabled", read: func(f *field) {
				if f.schemaChangesOff = !f.boolean(); f.schemaChangesOff {
					f.Schema.Behavior = Ignore
				}
			}},
			{key: "metadata.list", read: func(f *field) {
				for _, name := range f.list(",") {
					f.Source.Metadata = append(f.Source.Metadata, pick(f, name, "op_ts", "table_name", "schema_name", "database_name"))
				}
			}},
			{key: "connect.timeout", read: func(f *field) { f.Source.ConnectTimeout = f.duration(250 * time.Millisecond) }},
			{key: "walrock.partitions", read: func(f *field) { f.Source.Partitions = oneOf(f, PartitionsMerged, PartitionsSeparate) }},
			{key: "walrock.max-blocked-wal", read: func(f *field) { f.Source.MaxBlockedWAL = f.size(1) }},
		},
		inert("it changes no value, in Flink either; see pipeline.local-time-zone", "server-time-zone"),
		inert(noHeartbeat, "heartbeat.interval"),
		inert("walrock acknowledges what StarRocks has committed, and has no checkpoints", "scan.lsn-commit.checkpoints-num-delay"),
		inert(copiesByPages,
			"scan.incremental.snapshot.chunk.size", "scan.snapshot.fetch.size",
			"scan.incremental.snapshot.unbounded-chunk-first.enabled", "scan.incremental.snapshot.chunk.key-column",
			"chunk-key.even-distribution.factor.upper-bound", "chunk-key.even-distribution.factor.lower-bound",
			"split-key.even-distribution.factor.upper-bound", "split-key.even-distribution.factor.lower-bound"),
		inert("changes made during a copy always arrive by the stream", "scan.incremental.snapshot.backfill.skip"),
		inert(flinkInternal, "scan.incremental.close-idle-reader.enabled", "chunk-meta.group.size", "connection.pool.size"),
		inert(retriesItself, "connect.max-retries"),
		inert("Flink never uses it either; for TLS, set debezium.database.sslmode", "jdbc.properties.<name>"),
		refused("walrock always picks up new tables and partitions that match `tables`; remove it",
			"scan.newly-added-table.enabled", "scan.include-partitioned-tables.enabled"),
		refused("it is an option of Flink SQL; name tables as database.schema.table in `tables`", "database-name", "schema-name", "table-name"),
		refused("Flink's pipeline source rejects it too; remove it", "changelog-mode", "heartbeat.interval.ms"),
	)
}

var (
	slotName   = regexp.MustCompile(`^[a-z0-9_]{1,63}$`)
	notSlot    = regexp.MustCompile(`[^a-z0-9_]`)
	identifier = regexp.MustCompile(`^[A-Za-z_[:^ascii:]][\w$[:^ascii:]]*$`)
	quotedName = regexp.MustCompile(`^"((?:[^"]|"")+)"$`)
)

// maxNameBytes is PostgreSQL's limit, past which it cuts a name short.
const maxNameBytes = 63

func readHostname(f *field) {
	f.Source.Host = strings.TrimSuffix(strings.TrimPrefix(f.text, "["), "]")
	if !isHost(f.Source.Host) {
		f.fail("must be one host name or IP address, with the port in `port`")
	}
}

var databaseName = regexp.MustCompile(`^[\pL\d_$][\pL\d_$-]*$`)

// readTables also learns the database, which the file names nowhere else.
func readTables(f *field) {
	before := len(f.problems)
	f.Source.tables = f.selectors(&Source{})
	for _, p := range f.Source.tables.all {
		database := selectorParts(p.Text)[0]
		switch {
		case !strings.Contains(p.Text, "."): // as in Flink, it is let through and matches nothing
		case len(p.parts) != 3:
			f.fail("%s needs three parts: database.schema.table", f.quote(p.Text))
		case !databaseName.MatchString(database) || len(database) > maxNameBytes:
			f.fail("%s must start with the plain name of a database", f.quote(p.Text))
		case f.Source.Database == "":
			f.Source.Database = database
		case database != f.Source.Database:
			f.fail("%s is in another database than the first entry; a pipeline reads one database", f.quote(p.Text))
		}
	}
	if f.Source.Database == "" && len(f.problems) == before {
		f.fail("needs entries of three parts: database.schema.table")
	}
}

func readSlot(f *field) {
	if f.Source.Slot = f.text; slotName.MatchString(f.text) {
		return
	}
	suggestion := ""
	if f.quote(f.text) != unquotable && len(f.text) <= maxNameBytes {
		suggestion = AsSlotName(f.text)
	}
	f.report(f.at, suggestion, "a slot's name has at most 63 lower-case letters, digits and underscores")
}

// AsSlotName replaces the characters that a slot's name may not have.
func AsSlotName(text string) string { return notSlot.ReplaceAllString(strings.ToLower(text), "_") }

func readPlugin(f *field) {
	if strings.EqualFold(f.text, "decoderbufs") || strings.HasPrefix(f.text, "wal2json") {
		f.refuse("walrock reads only pgoutput, which is built into PostgreSQL; write pgoutput, and choose a new slot.name")
		return
	}
	oneOf(f, "pgoutput")
}

// readPublication reads the name as PostgreSQL does when Flink pastes it into SQL.
func readPublication(f *field) {
	name := ""
	if parts := quotedName.FindStringSubmatch(f.text); parts != nil {
		name = strings.ReplaceAll(parts[1], `""`, `"`)
	} else if identifier.MatchString(f.text) {
		name = strings.Map(lowerASCII, f.text)
	}
	if f.Source.Publication = name; name == "" || len(name) > maxNameBytes {
		f.fail(`must be an SQL name of at most 63 bytes; write one with other characters than letters, digits and _ as '"my-name"'`)
	}
}

func lowerASCII(r rune) rune {
	if 'A' <= r && r <= 'Z' {
		return r + 'a' - 'A'
	}
	return r
}
