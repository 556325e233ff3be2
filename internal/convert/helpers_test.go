package convert

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"walrock/internal/change"
)

var kindsByName = map[string]change.Kind{
	"bool": change.Bool, "int2": change.Int16, "int4": change.Int32, "int8": change.Int64, "oid": change.Int64,
	"float4": change.Float32, "float8": change.Float64, "numeric": change.Decimal, "date": change.Date,
	"time": change.Time, "timestamp": change.Timestamp, "timestamptz": change.Instant,
	"json": change.JSON, "jsonb": change.JSON, "bytea": change.Bytes,
}

// modifiers splits numeric(10,2) into its name and numbers.
func modifiers(spec string) (name string, first, second, count int) {
	name, list, _ := strings.Cut(strings.ReplaceAll(spec, " ", ""), "(")
	count, _ = fmt.Sscanf(list, "%d,%d", &first, &second)
	return name, first, second, count
}

// source reads a type spelled with its typname, such as int4[] or numeric(10,2).
func source(spec string) change.Type {
	if inner, ok := strings.CutSuffix(spec, "[]"); ok {
		elem := source(inner)
		t := change.Type{Kind: change.Array, Name: "_" + elem.Name, Elem: &elem}
		if inner == "box" {
			t.Delimiter = ';'
		}
		return t
	}
	name, first, second, count := modifiers(spec)
	t := change.Type{Kind: kindsByName[name], Name: name}
	switch t.Kind {
	case "":
		t.Kind, t.Length = change.Text, first
	case change.Decimal:
		t.Precision, t.Scale = first, second
	case change.Time, change.Timestamp, change.Instant:
		if t.Scale = first; count <= 0 {
			t.Scale = 6
		}
	}
	return t
}

// sink reads a type as DDL spells it.
func sink(spec string) change.SinkType {
	if inner, ok := strings.CutPrefix(spec, "ARRAY<"); ok {
		elem := sink(strings.TrimSuffix(inner, ">"))
		return change.SinkType{Kind: change.SinkArray, Elem: &elem}
	}
	name, first, second, _ := modifiers(spec)
	if name == "DECIMAL" {
		return decimal(first, second)
	}
	return change.SinkType{Kind: change.SinkKind(name), Length: first}
}

func zone(name string) Options {
	location, err := time.LoadLocation(name)
	if err != nil {
		panic(err)
	}
	return Options{Zone: location}
}

// columnFor reads "from", "from > to", or either after "key ". With no sink type it is ours.
func columnFor(spec string, opts Options) (from change.Type, to change.SinkType, key bool) {
	spec, key = strings.CutPrefix(spec, "key ")
	fromSpec, toSpec, stated := strings.Cut(spec, " > ")
	if from = source(fromSpec); stated {
		return from, sink(toSpec), key
	}
	return from, SinkType(from, key, opts), key
}

func encoderFor(t testing.TB, spec string, opts Options) Encoder {
	t.Helper()
	from, to, key := columnFor(spec, opts)
	encode, err := New(from, to, key, opts)
	if err != nil {
		t.Fatalf("%s: %v", spec, err)
	}
	return encode
}

// run encodes v and checks what every Encoder promises, with and without spare capacity.
func run(t testing.TB, encode Encoder, v string) (string, error) {
	t.Helper()
	const prefix = "prefix"
	input := []byte(v)
	tight, err := encode([]byte(prefix)[:len(prefix):len(prefix)], input)
	roomy, again := encode(append(make([]byte, 0, 32*len(v)+1024), prefix...), input)
	if string(tight) != string(roomy) || !errors.Is(err, again) || string(input) != v {
		t.Fatalf("%q gave %q, %v and then %q, %v", v, tight, err, roomy, again)
	}
	out, kept := strings.CutPrefix(string(tight), prefix)
	var misfit *Misfit
	switch {
	case !kept:
		t.Fatalf("%q overwrote the buffer: %q", v, tight)
	case IsMisfit(err) && (out != "" || !errors.As(err, &misfit) || misfit.Reason == "" || misfit.Fix == ""):
		t.Fatalf("%q was refused with %q, %v", v, out, err)
	case !IsMisfit(err) && !json.Valid([]byte(out)):
		t.Fatalf("%q gave %q, which is not JSON", v, out)
	}
	return out, err
}
