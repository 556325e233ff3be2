package config

import "strings"

const hashKey = "column.mask.hash.<algorithm>.with.salt.<salt>"

func debeziumOptions() []option {
	return prefixed("debezium.",
		[]option{
			{key: "slot.name", read: readSlot},
			{key: "plugin.name", read: readPlugin},
			{key: "publication.name", read: readPublication},
			{key: "publication.autocreate.mode", read: func(f *field) {
				f.Source.ManagePublication = oneOf(f, "all_tables", "filtered", "disabled") != "disabled"
			}},
			{key: "skipped.operations", once: true, read: readSkipped},
			{key: "truncate.handling.mode", read: func(f *field) {
				if oneOf(f, "skip", "include") == "skip" {
					f.skipTruncates()
				}
			}},
		},
		sourceTLSOptions(), handlingOptions(), columnOptions(),
		inert(noHeartbeat, "heartbeat.interval.ms", "heartbeat.topics.prefix"),
		inert(noHeartbeat+"; the query is never run", "heartbeat.action.query"),
		inert("Flink overrides it too; see scan.startup.mode", "snapshot.mode", "slot.drop.on.stop"),
		inert("Flink never runs these statements either; to leave rows out, use a transform's filter",
			"snapshot.select.statement.overrides", "snapshot.select.statement.overrides.<name>"),
		inert("it shapes Kafka messages, and there are none", "tombstones.on.delete", "provide.transaction.metadata", "database.server.name"),
		inert("every type is replicated", "include.unknown.datatypes"),
		inert("an unchanged large value is kept or read back, never replaced", "unavailable.value.placeholder", "toasted.value.placeholder"),
		inert("a table's shape is always kept current", "schema.refresh.mode"),
		inert(oneBudget, "max.batch.size", "max.queue.size", "max.queue.size.in.bytes"),
		inert(copiesByPages, "snapshot.fetch.size"),
		inert(retriesItself, "slot.max.retries", "slot.retry.delay.ms"),
		inert("walrock paces its own reads and status messages", "poll.interval.ms", "status.update.interval.ms"),
		inert("it tunes the Java driver", "database.tcpKeepAlive", "database.ApplicationName",
			"database.connectTimeout", "database.loginTimeout", "database.socketTimeout"),
		refused("it would override `tables` unseen; say the same with `tables` and `tables.exclude`",
			"table.include.list", "table.exclude.list", "schema.include.list", "schema.exclude.list",
			"table.whitelist", "table.blacklist", "schema.whitelist", "schema.blacklist"),
		refused("use hostname, port, username, password and the first part of `tables`",
			"database.hostname", "database.port", "database.user", "database.password", "database.dbname"),
		refused("set a transform's primary-keys instead", "message.key.columns"),
		refused("walrock sets up its own connections, and runs no SQL from the file", "database.initial.statements", "database.options"),
		refused("walrock runs no Java; use a transform", "converters", "transforms"),
	)
}

func sourceTLSOptions() []option {
	return []option{
		{key: "database.sslmode", read: func(f *field) {
			f.Source.TLS.Mode = oneOf(f, SSLDisable, SSLAllow, SSLPrefer, SSLRequire, SSLVerifyCA, SSLVerifyFull)
		}},
		{key: "database.sslrootcert", read: func(f *field) { f.Source.TLS.RootCert = f.text }},
		{key: "database.sslcert", read: func(f *field) { f.Source.TLS.Cert = f.text }},
		{key: "database.sslkey", read: func(f *field) { f.Source.TLS.Key = f.text }},
		{key: "database.sslpassword", form: secret, read: func(f *field) { f.Source.TLS.KeyPassword = NewSecret(f.text) }},
		{key: "database.sslfactory", read: func(f *field) {
			if strings.HasSuffix(f.text, ".LibPQFactory") || strings.HasSuffix(f.text, ".NonValidatingFactory") {
				f.ignore("debezium.database.sslmode alone says what is verified")
			} else {
				f.refuse("walrock runs no Java; use debezium.database.sslmode and debezium.database.sslrootcert")
			}
		}},
	}
}

func handlingOptions() []option {
	return []option{
		{key: "decimal.handling.mode", read: func(f *field) {
			f.Source.Handling.Decimal = oneOf(f, DecimalPrecise, DecimalDouble, DecimalString)
		}},
		{key: "binary.handling.mode", read: func(f *field) { f.Source.Handling.Binary = oneOf(f, BinaryBytes, BinaryBase64, BinaryHex) }},
		{key: "interval.handling.mode", read: func(f *field) { f.Source.Handling.Interval = oneOf(f, IntervalNumeric, IntervalString) }},
		{key: "time.precision.mode", read: func(f *field) {
			f.Source.Handling.TimePrecision = oneOf(f, TimeAdaptive, TimeAdaptiveMicroseconds, TimeConnect)
		}},
		{key: "hstore.handling.mode", read: func(f *field) {
			if strings.EqualFold(f.text, "map") {
				f.refuse("Flink's StarRocks sink fails on a map too; write json")
				return
			}
			oneOf(f, "json")
		}},
		{key: "money.fraction.digits", read: func(f *field) { f.Source.Handling.MoneyDigits = new(f.integer(0, 19)) }},
	}
}

func columnOptions() []option {
	return append([]option{
		{key: "column.include.list", once: true, read: func(f *field) { f.addColumnRule(ColumnRule{Action: ColumnExclude}, true) }},
		{key: "column.exclude.list", once: true, read: func(f *field) { f.addColumnRule(ColumnRule{Action: ColumnExclude}, false) }},
		{key: "column.mask.with.<n>.chars", once: true, read: readLengthRule(ColumnMask)},
		{key: "column.mask.hash.v2.<algorithm>.with.salt.<salt>", once: true, read: readHashRule(2)},
		{key: hashKey, once: true, read: readHashRule(1)},
		{key: "column.truncate.to.<n>.chars", once: true, read: readLengthRule(ColumnTruncate)},
	}, refused("it is now spelled debezium.column.include.list or debezium.column.exclude.list", "column.whitelist", "column.blacklist")...)
}

func readSkipped(f *field) {
	for _, word := range f.list(",") {
		switch pick(f, word, "c", "u", "d", "t", "none") {
		case "c":
			f.Source.Skip.Insert = true
		case "u":
			f.Source.Skip.Update = true
		case "d":
			f.Source.Skip.Delete = true
		case "t":
			f.skipTruncates()
		}
	}
}

// skipTruncates goes by the schema policy, so that Allows gives the whole answer.
func (l *loader) skipTruncates() { l.Schema.Exclude = append(l.Schema.Exclude, TruncateTable) }
