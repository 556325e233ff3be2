package convert

import (
	"bytes"
	"testing"

	"github.com/tidwall/gjson"

	"walrock/internal/change"
	"walrock/internal/starsim/value"
)

var simulatorKinds = map[change.SinkKind]value.Kind{
	change.SinkBoolean: value.Boolean, change.SinkTinyInt: value.TinyInt, change.SinkSmallInt: value.SmallInt,
	change.SinkInt: value.Int, change.SinkBigInt: value.BigInt, change.SinkLargeInt: value.LargeInt,
	change.SinkFloat: value.Float, change.SinkDouble: value.Double, change.SinkDecimal: value.Decimal,
	change.SinkChar: value.Char, change.SinkVarchar: value.Varchar, change.SinkVarbinary: value.Binary,
	change.SinkDate: value.Date, change.SinkDatetime: value.DateTime, change.SinkJSON: value.JSON, change.SinkArray: value.Array,
}

// load gives what the simulator's SELECT prints for a column that has loaded a JSON value.
func load(t testing.TB, to change.SinkType, json string) []byte {
	t.Helper()
	cell, err := value.FromJSON(simulatorType(to), gjson.Parse(json))
	if err != nil || !cell.Valid {
		t.Fatalf("%s does not take %.200s: %v", to, json, err)
	}
	return []byte(cell.Text)
}

func simulatorType(to change.SinkType) value.Type {
	t := value.Type{Kind: simulatorKinds[to.Kind], Length: to.Length, Precision: to.Precision, Scale: to.Scale}
	if to.Elem != nil {
		t.Elem = new(simulatorType(*to.Elem))
	}
	return t
}

// checkReadBack requires that an encoded value loads, compares equal when read, and survives being read and loaded again.
func checkReadBack(t testing.TB, spec string, opts Options, json string) {
	t.Helper()
	_, to, key := columnFor(spec, opts)
	selected := load(t, to, json)
	if !bytes.Equal(CanonicalFromJSON(to)(nil, []byte(json)), CanonicalFromSink(to)(nil, selected)) {
		t.Errorf("%s: %.200s differs from the loaded %.200s", spec, json, selected)
	}
	// A soft delete loads again what it has read.
	if again := JSONFromSink(to)(nil, selected); !gjson.ValidBytes(again) || !bytes.Equal(load(t, to, string(again)), selected) {
		t.Errorf("%s: the stored %.200s is written back as %.200s", spec, selected, again)
	}
	if got := KeyFromSink(to)(nil, selected); key && string(got) != json {
		t.Errorf("%s: the key %s reads back as %s", spec, json, got)
	}
}

func TestPlaceholdersLoad(t *testing.T) {
	for _, spec := range []string{
		"BOOLEAN", "TINYINT", "LARGEINT", "FLOAT", "DECIMAL(2,2)", "CHAR(1)", "VARCHAR(1)", "VARBINARY", "DATE", "DATETIME", "JSON", "ARRAY<INT>",
	} {
		load(t, sink(spec), string(Placeholder(sink(spec))))
	}
}
