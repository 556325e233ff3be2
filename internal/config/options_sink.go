package config

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

const (
	headerPrefix   = "sink.properties."
	propertyPrefix = "table.create.properties."
	bucketsKey     = "table.create.num-buckets"
)

var (
	labelPrefix  = regexp.MustCompile(`^[-\w]{1,64}$`)
	propertyName = regexp.MustCompile(`^[\w.-]+$`)
)

func sinkOptions() []option {
	return slices.Concat(
		[]option{
			{key: "type", required: true, read: func(f *field) { oneOf(f, "starrocks") }},
			{key: "name", form: free, read: onlyALabel},
			{key: "walrock.ssl-root-cert", read: func(f *field) { f.Sink.TLS.RootCert = f.text }},
			{key: "jdbc-url", required: true, read: readJDBCURL},
			{key: "load-url", required: true, read: readLoadURLs},
			{key: "username", required: true, read: func(f *field) { f.Sink.User = f.text }},
			{key: "password", form: secret, required: true, read: func(f *field) { f.Sink.Password = NewSecret(f.text) }},
			{key: "sink.buffer-flush.interval-ms", read: func(f *field) { f.Sink.FlushInterval = f.millis(10, 3600000) }},
			{key: "sink.label-prefix", read: func(f *field) {
				if f.Sink.LabelPrefix = f.text; !labelPrefix.MatchString(f.text) {
					f.fail("takes at most 64 letters, digits, _ and -")
				}
			}},
			{key: "sink.connect.timeout-ms", read: func(f *field) {
				f.Sink.ConnectTimeout = min(max(f.millis(-1, maxInt), 100*time.Millisecond), time.Minute)
			}},
			{key: "sink.socket.timeout-ms", read: func(f *field) { f.Sink.SocketTimeout = max(f.millis(-1, maxInt), 0) }},
			{key: "sink.wait-for-continue.timeout-ms", read: func(f *field) { f.Sink.ContinueTimeout = min(f.millis(1, maxInt), 10*time.Minute) }},
			{key: "sink.io.thread-count", read: func(f *field) { f.Sink.IOThreads = f.integer(1, 1024) }},
			{key: bucketsKey, read: func(f *field) { f.Sink.Buckets = f.integer(1, maxInt) }},
			{key: propertyPrefix + "<name>", read: func(f *field) { f.setProperty(f.Sink.TableProperties, f.args[0], f.text) }},
			{key: "table.schema-change.timeout", read: func(f *field) { f.Sink.SchemaChangeTimeout = f.duration(time.Second).Truncate(time.Second) }},
			{key: "include.schema.changes", form: nested, once: true, read: func(f *field) { f.Schema.Include = f.events() }},
			{key: "exclude.schema.changes", form: nested, once: true, read: func(f *field) { f.Schema.Exclude = append(f.Schema.Exclude, f.events()...) }},

			{key: "walrock.state-database", read: func(f *field) { f.Sink.StateDatabase = f.text }},
			{key: "walrock.backend-address", read: readBackends},
			{key: "walrock.compression", read: readCompression},
			{key: "walrock.unfit-values", form: verbatim, read: func(f *field) { f.Sink.Unfit.Action = oneOf(f, UnfitSetAside, UnfitNull) }},
			{key: "walrock.unfit-values.round", read: func(f *field) { f.Sink.Unfit.Round = f.boolean() }},
			{key: "walrock.unfit-values.truncate", read: func(f *field) { f.Sink.Unfit.Truncate = f.boolean() }},
			{key: "walrock.unfit-values.max-rows", read: func(f *field) { f.Sink.Unfit.MaxRows = f.integer(0, 100000) }},
		},
		inert(oneBudget, "sink.buffer-flush.max-bytes"),
		inert(flinkInternal, "sink.scan-frequency.ms", "sink.metric.histogram-window-size"),
		inert("each batch is one labelled load, which is safe to repeat", "sink.at-least-once.use-transaction-stream-load"),
		inert("new tables always get four bytes a character", "unicode-char.max-bytes"),
		refused("Flink's pipeline sink rejects it too; remove it", "sink.semantic", "sink.max-retries", "sink.buffer-flush.max-rows", "sink.version"),
	)
}

func (f *field) setProperty(properties map[string]string, name, value string) {
	if !propertyName.MatchString(name) {
		f.fail("the name of a table property takes letters, digits, _, - and dots")
	}
	properties[strings.ToLower(name)] = value
}

func readCompression(f *field) {
	f.Sink.Compression = oneOf(f, CompressNone, CompressLZ4, CompressZstd, CompressGzip)
}

// loadHeaderOptions lets through only headers known to leave every row as it was sent.
func loadHeaderOptions() []option {
	var passed []option
	for _, name := range []string{"warehouse", "load_mem_limit", "exec_mem_limit", "load_dop", "log_rejected_record_num", "transmission_compression_type"} {
		passed = append(passed, option{key: name, read: func(f *field) {
			if f.Sink.Headers[name] = f.text; strings.ContainsFunc(f.text, unicode.IsControl) {
				f.fail("an HTTP header cannot hold a line break or control character")
			}
		}})
	}
	return prefixed(headerPrefix, passed,
		[]option{
			{key: "timeout", read: func(f *field) { f.Sink.LoadTimeout = time.Duration(f.integer(1, 259200)) * time.Second }},
			{key: "compression", read: readCompression},
			{key: "max_filter_ratio", read: func(f *field) {
				ratio, err := strconv.ParseFloat(f.text, 64)
				f.acceptOnlyIf(err == nil && ratio == 0, "StarRocks would drop rows unseen; remove it, and see walrock.unfit-values")
			}},
			onlyAs("strict_mode", "true", "StarRocks would turn values into NULL unseen; remove it, and see walrock.unfit-values"),
			onlyAs("partial_update", "false", "columns that a load leaves out would keep stale values; remove it"),
			onlyAs("enable_merge_commit", "false", "merged loads lose their labels and their order; remove it"),
		},
		inert("walrock chooses the format of its loads, as Flink does",
			"format", "strip_outer_array", "ignore_json_size", "column_separator", "row_delimiter", "enclose", "escape", "trim_space", "skip_header"),
		inert("it changes no loaded value; see pipeline.local-time-zone", "timezone"),
		inert("it tunes a way of loading that is off", "partial_update_mode", "merge_commit_interval_ms", "merge_commit_parallel", "merge_commit_async"),
		refused("StarRocks would leave rows or changes out unseen; use a transform's filter", "where", "partitions", "temporary_partitions", "merge_condition"),
		refused("it would put values in other columns, in every table; use a transform's projection", "columns", "jsonpaths", "json_root"),
		refused("loads that share a label are dropped as repeats; use sink.label-prefix", "label"),
	)
}

// onlyAs is a header that is harmless with one value.
func onlyAs(key, value, harm string) option {
	return option{key: key, read: func(f *field) { f.acceptOnlyIf(strings.EqualFold(f.text, value), harm) }}
}

func (f *field) acceptOnlyIf(harmless bool, harm string) {
	if harmless {
		f.ignore("walrock loads this way already")
	} else {
		f.refuse(harm)
	}
}
