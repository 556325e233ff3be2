package config

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"
)

func TestManualHasEveryOption(t *testing.T) {
	manual, err := os.ReadFile("../../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	section := func(text, start, end string) string {
		_, text, _ = strings.Cut(text, "\n"+start+"\n")
		text, _, _ = strings.Cut(text, "\n"+end)
		return text
	}
	firstCell, code := regexp.MustCompile("(?m)^\\| `[^|]*"), regexp.MustCompile("`([^`]+)`")
	for _, b := range blocks[1:] {
		text := section(string(manual), "## `"+string(b)+"`", "## ")
		documented := map[string]string{}
		for _, class := range []string{"Options", "No effect", "Refused"} {
			for _, key := range code.FindAllStringSubmatch(strings.Join(firstCell.FindAllString(section(text, "### "+class, "### "), -1), ""), -1) {
				documented[key[1]] = class
			}
		}
		for _, o := range options[b] {
			switch class := documented[o.key]; {
			case class == "":
				t.Errorf("%s is not in the manual", b.qualify(o.key))
			case o.inert != "" && class != "No effect", o.refused != "" && class != "Refused":
				t.Errorf("%s is under the wrong heading, %s", b.qualify(o.key), class)
			}
			delete(documented, o.key)
		}
		equal(t, "in the manual only", documented, map[string]string{})
	}
	for _, example := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(manual), -1) {
		t.Setenv("PG_PASSWORD", "x")
		if !strings.HasPrefix(example[1], "source:") {
			example[1] = file{rest: example[1]}.String()
		}
		mustParse(t, example[1])
	}
}

func TestEveryOptionHasOneFate(t *testing.T) {
	fill := strings.NewReplacer("<n>", "3", "<algorithm>", "MD5", "<salt>", "s", "<name>", "x")
	for _, b := range blocks {
		for i, o := range options[b] {
			key := fill.Replace(o.key)
			if found, _ := b.find(key); found != &options[b][i] {
				t.Errorf("%s is hidden by another option", b.qualify(key))
			}
			line := key + ": 1"
			f := map[block]file{sourceBlock: {source: line}, sinkBlock: {sink: line}, pipelineBlock: {pipeline: line}}[b]
			switch {
			case o.inert != "" && o.refused == "" && o.read == nil:
				if got := f.load(t).Ignored; len(got) != 1 || got[0].Key != b.qualify(key) || got[0].Reason != o.inert || got[0].Line == 0 {
					t.Errorf("%s is listed as %v", key, got)
				}
			case o.refused != "" && o.inert == "" && o.read == nil:
				wantProblem(t, f.String(), b.qualify(key)+": is refused: "+o.refused)
			case o.read == nil || o.inert != "" || o.refused != "":
				t.Errorf("%s needs exactly one of read, inert and refused", key)
			}
		}
	}
}

func TestSourceOptions(t *testing.T) {
	got := file{source: `debezium.slot.name: wins
slot.name: s
name: n
hostname: "[::1]"
port: 6432
scan.startup.mode: LATEST-OFFSET
table-id.include-database: TRUE
metadata.list: op_ts, table_name
connect.timeout: 2 MIN
walrock.max-blocked-wal: 1GiB
debezium.publication.name: Flink_PÜb
debezium.publication.autocreate.mode: disabled
debezium.skipped.operations: c, d
debezium.database.sslmode: verify-full
debezium.database.sslrootcert: r
debezium.database.sslcert: c
debezium.database.sslkey: k
debezium.database.sslpassword: 007
debezium.decimal.handling.mode: string
debezium.binary.handling.mode: hex
debezium.interval.handling.mode: string
debezium.time.precision.mode: connect
debezium.hstore.handling.mode: json
debezium.money.fraction.digits: 3`}.load(t).Source
	got.tables = selection{}
	equal(t, "source", got, Source{
		Host: "::1", Port: 6432, User: "u", Password: NewSecret("p"), Database: "shop",
		TLS: TLS{SSLVerifyFull, "r", "c", "k", NewSecret("007")}, ConnectTimeout: 2 * time.Minute,
		Slot: "wins", Publication: "flink_pÜb", Startup: StartLatestOffset, MaxBlockedWAL: 1 << 30,
		IncludeDatabase: true, Metadata: []string{"op_ts", "table_name"}, Skip: Skipped{Insert: true, Delete: true},
		Handling: Handling{DecimalString, BinaryHex, IntervalString, TimeConnect, new(3)},
	})
	equal(t, "quoted", file{source: `debezium.publication.name: '"My-""Pub"'`}.load(t).Source.Publication, `My-"Pub`)
}

func TestSinkOptions(t *testing.T) {
	equal(t, "sink", file{sink: `name: n
load-url: a:8030; HTTPS://b:443/ ;[::1]:1
sink.buffer-flush.interval-ms: 10
sink.label-prefix: my-job
sink.connect.timeout-ms: 99999
sink.socket.timeout-ms: 5
sink.wait-for-continue.timeout-ms: 7
sink.io.thread-count: 3
sink.properties.Warehouse: W
sink.properties.timeout: 60
sink.properties.compression: gzip
sink.properties.strict_mode: TRUE
sink.properties.max_filter_ratio: 0.0
table.create.num-buckets: 8
table.create.properties.Compression: ZSTD
table.schema-change.timeout: 1500
walrock.ssl-root-cert: ca.pem
walrock.state-database: ops
walrock.backend-address: BE1:8040=h:1, be2:8040 = h:2
walrock.compression: zstd
walrock.unfit-values: null
walrock.unfit-values.round: true
walrock.unfit-values.max-rows: 5`}.load(t).Sink, Sink{
		QueryAddresses: []string{"fe:9030"}, LoadURLs: []string{"http://a:8030", "https://b:443", "http://[::1]:1"},
		User: "u", Password: NewSecret("p"), TLS: TLS{Mode: SSLVerifyFull, RootCert: "ca.pem"},
		Backends:      BackendOverride{Pairs: map[string]string{"be1:8040": "h:1", "be2:8040": "h:2"}},
		FlushInterval: 10 * time.Millisecond, ConnectTimeout: time.Minute, SocketTimeout: 5 * time.Millisecond,
		ContinueTimeout: 7 * time.Millisecond, LoadTimeout: time.Minute, SchemaChangeTimeout: time.Second,
		Headers: map[string]string{"warehouse": "W"}, LabelPrefix: "my-job", IOThreads: 3, Compression: CompressZstd,
		Buckets: 8, TableProperties: map[string]string{"compression": "ZSTD"}, StateDatabase: "ops",
		Unfit: Unfit{Action: UnfitNull, Round: true, MaxRows: 5},
	})
	sink := file{sink: "walrock.backend-address: h:1\nwalrock.unfit-values.truncate: true\nsink.socket.timeout-ms: -1"}.load(t).Sink
	equal(t, "others", fmt.Sprint(sink.Backends, sink.Unfit, sink.SocketTimeout, sink.FlushInterval), "{h:1 map[]} {set-aside false true 1000} 0s 1s")
}

func TestJDBCURLs(t *testing.T) {
	for url, want := range map[string]string{
		"mysql://a": "[a:3306] prefer 0",
		"mysql:loadbalance://a:1,b:2/db?useSSL=false":                 "[a:1 b:2] disable 0",
		"starrocks://[::1]:1,[::2]?useSSL=true&serverTimezone=UTC":    "[[::1]:1 [::2]:3306] require 1",
		"mysql://me:p@ss@[a:1,b:2]/":                                  "[a:1 b:2] prefer 1",
		"mysql://address=(host=a)(port=1),(host=b,port=2)":            "[a:1 b:2] prefer 0",
		"mysql://(host=a,port=1,sslMode=REQUIRED)":                    "[a:1] require 0",
		"mysql://a:1?useSSL=false&sslMode=verify_identity":            "[a:1] verify-full 0",
		"mysql://a:1?useSSL=true&verifyServerCertificate=true":        "[a:1] verify-ca 0",
		"mariadb://a:1/db?sslMode=verify-ca&user=me&password=a@b/c%z": "[a:1] verify-ca 1",
	} {
		cfg := file{sink: "jdbc-url: jdbc:" + url}.load(t)
		equal(t, url, fmt.Sprintf("%v %v %d", cfg.Sink.QueryAddresses, cfg.Sink.TLS.Mode, len(cfg.Ignored)), want)
	}
}

func TestPipelineOptions(t *testing.T) {
	summer := time.Date(2026, 7, 1, 0, 0, 0, 0, time.UTC)
	for zone, want := range map[string]string{
		"Europe/Berlin": "+02:00 true", "GMT+08:00": "+08:00 true", "GMT-3:30": "-03:30 true", "UTC": "+00:00 true", "systemDefault": "+00:00 false",
	} {
		p := file{pipeline: "local-time-zone: " + zone}.load(t).Pipeline
		equal(t, zone, fmt.Sprintf("%s %v", summer.In(p.Zone).Format("-07:00"), p.ZoneStated), want)
	}
	p := file{source: "scan.startup.mode: snapshot", pipeline: "walrock.memory: 32 mb\nwalrock.temp-dir: /x\nexecution.runtime-mode: batch\nmodel: []"}.load(t).Pipeline
	equal(t, "pipeline", p, Pipeline{Name: "walrock", Zone: time.UTC, Memory: 32 << 20, TempDir: "/x"})
}

func TestSchemaPolicy(t *testing.T) {
	const evolve = "schema.change.behavior: EVOLVE"
	for f, want := range map[file]string{
		{}:                                      "lenient add.column create.table truncate.table",
		{pipeline: evolve}:                      "evolve add.column drop.column create.table truncate.table",
		{source: "schema-change.enabled: true"}: "lenient add.column create.table truncate.table",
		{source: "schema-change.enabled: false", pipeline: evolve}:                                 "ignore add.column create.table truncate.table",
		{sink: "include.schema.changes: [column]"}:                                                 "lenient add.column create.table",
		{sink: "include.schema.changes: [all]\nexclude.schema.changes: [drop]", pipeline: evolve}:  "evolve add.column create.table truncate.table",
		{sink: "exclude.schema.changes: [truncate.table]"}:                                         "lenient add.column create.table",
		{source: "debezium.skipped.operations: t", sink: "exclude.schema.changes: [create.table]"}: "lenient add.column",
		{source: "debezium.truncate.handling.mode: skip"}:                                          "lenient add.column create.table",
	} {
		policy := f.load(t).Schema
		got := string(policy.Behavior)
		for _, event := range []Event{AddColumn, DropColumn, CreateTable, TruncateTable} {
			if policy.Allows(event) {
				got += " " + string(event)
			}
		}
		equal(t, f.String(), got, want)
	}
}

func TestBadOptions(t *testing.T) {
	for f, want := range map[file]string{
		{source: "type: postgresql"}:                            "did you mean `postgres`?",
		{source: "user: u"}:                                     "did you mean `username`?",
		{source: "publication.name: p"}:                         "did you mean `debezium.publication.name`?",
		{source: "debezium.column.mask.with.3.char: a"}:         "did you mean `debezium.column.mask.with.<n>.chars`?",
		{source: "debezium.column.mask.hash.MD5.salt.x: a"}:     "did you mean `debezium." + hashKey,
		{source: "debezium.column.mask.hash.X.with.salt.x: a"}:  "must be one of: MD5",
		{source: "debezium.column.mask.with.9999999.chars: a"}:  "at most 1048576",
		{source: "debezium.column.exclude.list: a("}:            "missing closing )",
		{source: "debezium.hstore.handling.mode: map"}:          "is refused",
		{source: "debezium.publication.name: a;b"}:              "must be an SQL name",
		{source: "debezium.database.sslfactory: my.Factory"}:    "runs no Java",
		{source: "decoding.plugin.name: decoderbufs"}:           "only pgoutput",
		{source: "hostname: pg:5432"}:                           "the port in `port`",
		{source: "metadata.list: row_kind"}:                     "must be one of: op_ts",
		{source: "connect.timeout: 1h30m"}:                      "number and a unit",
		{source: "connect.timeout: 213504d"}:                    "number and a unit",
		{source: "schema-change.enabled: no"}:                   "true, false",
		{source: `username: "a\0b"`}:                            "NUL",
		{sink: "table.create.propertes.replication_num: 1"}:     "did you mean `table.create.properties.replication_num`?",
		{sink: "table.create.properties.a\"b: 1"}:               "name of a table property",
		{sink: "sink.properties.max_filter_ratio: 0.1"}:         "drop rows unseen",
		{sink: "sink.properties.strict_mode: false"}:            "NULL unseen",
		{sink: "sink.properties.partial_update: true"}:          "stale values",
		{sink: "sink.properties.enable_merge_commit: true"}:     "their order",
		{sink: "sink.properties.Authorization: x"}:              "unknown key",
		{sink: `sink.properties.warehouse: "a\nwhere: 0"`}:      "line break",
		{sink: "sink.buffer-flush.interval-ms: 9"}:              "from 10 to 3600000",
		{sink: "sink.label-prefix: a.b"}:                        "letters, digits",
		{sink: "load-url: a:1;b"}:                               "entry 2 must be host:port",
		{sink: "load-url: ftp://a:1"}:                           "entry 1 must be host:port",
		{sink: "jdbc-url: fe:9030"}:                             "must look like jdbc:mysql://",
		{sink: "jdbc-url: jdbc:mysql://a:99999"}:                "host 1 must be",
		{sink: "jdbc-url: jdbc:mysql://a?sslMode=REQUIRE"}:      "did you mean `REQUIRED`?",
		{sink: "jdbc-url: jdbc:mysql://a?sslMod=REQUIRED"}:      "did you mean `sslMode`?",
		{sink: "walrock.backend-address: a:1=b:1,a:1=c:1"}:      "same back end",
		{sink: "walrock.backend-address: a:1,b:1"}:              "entry 1 is neither",
		{sink: "exclude.schema.changes: drop"}:                  "must be a YAML list",
		{sink: "exclude.schema.changes: [drop.colum]"}:          "did you mean `drop.column`?",
		{sink: "walrock.memory: 1GiB"}:                          "belongs under `pipeline`",
		{pipeline: "walrock.memory: 31MiB"}:                     "at least 32MiB",
		{pipeline: "local-time-zone: UTC+8"}:                    "did you mean `GMT+08:00`?",
		{pipeline: "local-time-zone: Local"}:                    "is not a time zone",
		{pipeline: "execution.runtime-mode: BATCH"}:             "BATCH needs",
		{pipeline: "user-defined-function:\n- name: addone"}:    "Java function `addone`",
		{pipeline: "model:\n- model-name: CHAT"}:                "the model `CHAT`",
		transform("table-options: a"):                           "name=value",
		transform("primary-keys: a,,b"):                         "must be column names",
		transform("primary-keys: a, a"):                         "names `a` twice",
		transform("partition-keys: time_slice(a, 1)"):           "or one expression",
		transform("partition-keys: date_trunc('days', a)"):      "did you mean `day`?",
		transform("partition-keys: date_trunc('day', a); x(y)"): "must be column names",
		transform("converter-after-transform: DELETE"):          "SOFT_DELETE",

		{sink: "jdbc-url: jdbc:mysql://a?trustCertificateKeyStoreUrl=file:x"}: "walrock.ssl-root-cert",
	} {
		wantProblem(t, f.String(), want)
	}
}
