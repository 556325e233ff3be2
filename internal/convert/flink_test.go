package convert

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/big"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"walrock/internal/change"
)

// recorded is what Flink CDC 3.6.0 did with one value.
type recorded struct {
	Type, Column, Projection string
	Text                     *string
	StreamText               *string `json:"stream_text"`
	Key                      bool
	Options                  map[string]string
	JVMZone                  string          `json:"jvm_zone"`
	Snapshot, Stream         json.RawMessage // a string that holds the JSON sent, or null, or an error
}

var typnames = strings.NewReplacer(
	"boolean", "bool", "smallint", "int2", "smallserial", "int2", "bigint", "int8", "bigserial", "int8", "integer", "int4",
	"serial", "int4", "real", "float4", "double precision", "float8", `"char"`, "char", "varchar", "varchar", "char", "bpchar",
	"mood", "enum", "email", "varchar(100)", "price", "numeric(10,2)", "positive", "int4", "moment", "timestamp",
)

var flinkWrong = []struct {
	why  string
	line *regexp.Regexp // over "type|key|text|phase|decimal mode|JVM zone"
}{
	{"it loads NULL for NaN and infinite floats", regexp.MustCompile(`^(real|double precision)\|.*\|(NaN|-?Infinity)\|`)},
	{"it loads NULL or NAN for a NaN numeric", regexp.MustCompile(`^numeric.*\|NaN\|`)},
	{"it garbles a numeric with no precision or more than 38 digits", regexp.MustCompile(`^numeric(\(50,10\))?\|.*\|\|$`)},
	{"money passes through a double", regexp.MustCompile(`^money\|.*\$92,233`)},
	{"it loses ltree in the stream and varbit(1) in the snapshot", regexp.MustCompile(`^ltree\|.*\|stream\||^varbit\(1\).*\|snapshot\|`)},
	{"it drops the era, and sends years that StarRocks refuses", regexp.MustCompile(`^(date|timestamp).*\|(.* BC|10000-.*|-?infinity)\|`)},
	{"the snapshot shifts old dates", regexp.MustCompile(`^(date|timestamp)\|.*\|(1582|0001)-.*\|snapshot\|`)},
	{"the snapshot shifts times that the JVM's zone lacks", regexp.MustCompile(`^timestamp.*\|(1900|1988)-.*\|snapshot\|\|Asia`)},
	{"it drops the fraction of a timestamp", regexp.MustCompile(`^(timestamp.*|moment)\|false\|.*:\d\d\.\d+\|`)},
	{"it drops the microseconds of a time", regexp.MustCompile(`^time\|false\|.*\.\d{6}\|`)},
	{"it wraps 24:00 to 00:00", regexp.MustCompile(`^time\|.*\|24:00:00\|`)},
	{"an interval's seconds pass through a double", regexp.MustCompile(`^interval\|.*(06\.789|\.000001)\|.*\|string`)},
	{"a range is printed in the JVM's zone, which is no setting of the pipeline", regexp.MustCompile(`^tstzrange\|.*Asia`)},
}

func (r recorded) options() (opts Options, ours bool) {
	opts.Flink = true
	for name, value := range r.Options {
		switch name + "=" + value {
		case "debezium.decimal.handling.mode=double":
			opts.Decimal = DecimalDouble
		case "debezium.decimal.handling.mode=string":
			opts.Decimal = DecimalString
		case "debezium.binary.handling.mode=hex":
			opts.Binary = BinaryHex
		case "debezium.interval.handling.mode=string":
			opts.Interval = IntervalISO
		case "debezium.time.precision.mode=connect":
			opts.Time = TimeMillis
		case "debezium.money.fraction.digits=4":
			opts.MoneyDigits = new(4)
		case "pipeline.local-time-zone=Asia/Shanghai":
			opts.Zone = zone(value).Zone
		}
		if strings.HasPrefix(name, "debezium.column.") { // a mask, applied before conversion
			return opts, false
		}
	}
	return opts, true
}

// stored is what a column holds once it has loaded a JSON value. It uses none of this package.
func stored(t *testing.T, from change.Type, to change.SinkType, value string) string {
	t.Helper()
	text := value
	if value == "null" {
		return "NULL"
	}
	if value[0] == '"' {
		if err := json.Unmarshal([]byte(value), &text); err != nil {
			t.Fatal(err)
		}
	}
	switch to.Kind {
	case change.SinkDecimal:
		n, _ := new(big.Rat).SetString(text)
		return "=" + n.String()
	case change.SinkFloat, change.SinkDouble:
		f, _ := strconv.ParseFloat(text, map[change.SinkKind]int{change.SinkFloat: 32, change.SinkDouble: 64}[to.Kind])
		return fmt.Sprint("=", f)
	}
	if from.Name == "hstore" { // Flink's order of keys is undefined
		var pairs map[string]json.RawMessage
		if err := json.Unmarshal([]byte(text), &pairs); err != nil {
			t.Fatal(err)
		}
		return fmt.Sprintf("=%s", pairs)
	}
	return "=" + text
}

func TestFlinkRecordings(t *testing.T) {
	data, err := os.ReadFile("testdata/flink-types.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	same, wrong := 0, map[string]int{}
	for line := range bytes.Lines(data) {
		var r recorded
		if err := json.Unmarshal(line, &r); err != nil {
			t.Fatal(err)
		}
		opts, ours := r.options()
		columnType := regexp.MustCompile(`^\w+(\(.*?\))?`).FindString(r.Column)
		// StarRocks refuses the DOUBLE key that Flink asks for.
		if !ours || r.Text == nil || r.Column == "" || r.Projection != "" || r.Key && columnType == "DOUBLE" {
			continue
		}
		spec, _, _ := strings.Cut(r.Type, " GENERATED")
		from, to := source(typnames.Replace(spec)), sink(columnType)
		encode, err := New(from, to, r.Key, opts)
		if err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		for phase, raw := range map[string]json.RawMessage{"snapshot": r.Snapshot, "stream": r.Stream} {
			text, theirs := *r.Text, "null"
			if json.Unmarshal(raw, &theirs) != nil {
				continue // Flink failed, and loaded nothing
			}
			if phase == "stream" && r.StreamText != nil {
				text = *r.StreamText
			}
			got, err := run(t, encode, text)
			if err == nil && stored(t, from, to, got) == stored(t, from, to, theirs) {
				same++
				continue
			}
			mode := r.Options["debezium.decimal.handling.mode"] + r.Options["debezium.interval.handling.mode"]
			name := strings.Join([]string{r.Type, strconv.FormatBool(r.Key), text, phase, mode, r.JVMZone}, "|")
			why := whyFlinkIsWrong(name)
			if wrong[why]++; why == "" || r.Key {
				t.Errorf("%s into %s: we write %s (%v), Flink wrote %s", name, to, got, err, theirs)
			}
		}
	}
	for _, w := range flinkWrong {
		if wrong[w.why] == 0 {
			t.Errorf("no line shows that %s", w.why)
		}
	}
	if same != 622 { // so that no line is passed over unseen
		t.Errorf("%d values agree with Flink's", same)
	}
}

func whyFlinkIsWrong(line string) string {
	for _, w := range flinkWrong {
		if w.line.MatchString(line) {
			return w.why
		}
	}
	return ""
}
