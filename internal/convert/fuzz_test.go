package convert

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/big"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

func addSeeds(f *testing.F, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
}

func FuzzString(f *testing.F) {
	addSeeds(f, "", "plain words, then \"quotes\"\n", "\x00\x1f\\上海🎉", "12345678\xff")
	encode := encoderFor(f, "text", Options{})
	_, measure := KeySize(varchar(KeyLimit), true)
	f.Fuzz(func(t *testing.T, v string) {
		out, err := run(t, encode, v)
		if (err == nil) != utf8.ValidString(v) {
			t.Fatalf("%q gave %v", v, err)
		}
		var back string
		if err == nil && (json.Unmarshal([]byte(out), &back) != nil || back != v || measure([]byte(out)) != len(v)) {
			t.Fatalf("%q became %s", v, out)
		}
	})
}

func FuzzJSON(f *testing.F) {
	addSeeds(f, `{"b": [1.5e3, -0, null, true], "a": "x\n\ud83c\udf89"}`, `{"a":1,"a":2}`, "100000000000000000000", ` "上海" `)
	encode := encoderFor(f, "json", Options{})
	f.Fuzz(func(t *testing.T, v string) {
		canonical := appendCanonicalJSON(nil, []byte(v))
		out, err := run(t, encode, v)
		if valid := json.Valid([]byte(v)); valid && errors.Is(err, errMalformed) || !valid && err == nil {
			t.Fatalf("%q gave %v", v, err)
		}
		if err != nil {
			return
		}
		if !bytes.Equal(canonical, appendCanonicalJSON(nil, []byte(out))) {
			t.Fatalf("%q became %s", v, out)
		}
		checkReadBack(t, "json", Options{}, out)
	})
}

func FuzzArray(f *testing.F) {
	addSeeds(f, "", "{}", `{a,NULL,"b \"c\\"}`, "{{1},{2}}", "[0:0]={1}", `{"{\"a\": [1]}"}`, "{1.5,-2}")
	f.Fuzz(func(t *testing.T, v string) {
		for _, spec := range []string{"text[]", "json[]", "numeric[]"} {
			_, to, _ := columnFor(spec, Options{})
			CanonicalFromSink(to)(nil, []byte(v))
			JSONFromSink(to)(nil, []byte(v))
			if out, err := run(t, encoderFor(t, spec, Options{}), v); err == nil {
				checkReadBack(t, spec, Options{}, out)
			}
		}
	})
}

func FuzzDecimal(f *testing.F) {
	addSeeds(f, "0", "-999.995", "12.3400", "NaN", "1.")
	encode := encoderFor(f, "numeric > DECIMAL(5,2)", Options{Round: true})
	wellFormed := regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?$`)
	f.Fuzz(func(t *testing.T, v string) {
		out, err := run(t, encode, v)
		if !wellFormed.MatchString(v) {
			if !IsMisfit(err) {
				t.Fatalf("%q became %s", v, out)
			}
			return
		}
		exact, _ := new(big.Rat).SetString(v)
		rounded, _ := new(big.Rat).SetString(exact.FloatString(2))
		if fits := new(big.Rat).Abs(rounded).Cmp(big.NewRat(1000, 1)) < 0; fits == IsMisfit(err) {
			t.Fatalf("%q gave %v", v, err)
		} else if !fits {
			return
		}
		if got, _ := new(big.Rat).SetString(strings.Trim(out, `"`)); got.Cmp(rounded) != 0 || (err == nil) != (got.Cmp(exact) == 0) {
			t.Fatalf("%q gave %s, %v", v, out, err)
		}
	})
}

func FuzzInstant(f *testing.F) {
	addSeeds(f, "2024-11-03 05:30:00.25+00", "0001-12-31 23:00:00+00 BC", "10000-01-01 00:00:00+00", "infinity")
	const layout = "2006-01-02 15:04:05.999999"
	opts := zone("America/New_York")
	encode := encoderFor(f, "timestamptz", opts)
	f.Fuzz(func(t *testing.T, v string) {
		out, err := run(t, encode, v)
		at, parseErr := time.Parse(layout+"+00", v)
		if local := at.In(opts.Zone); parseErr == nil && at.Format(layout+"+00") == v && local.Year() > 0 {
			if out != `"`+local.Format(layout)+`"` {
				t.Fatalf("%q gave %s, %v", v, out, err)
			}
		}
	})
}

// Whatever the text, each encoder writes one JSON value or nothing.
func FuzzEveryEncoder(f *testing.F) {
	addSeeds(f, "", "-1", "1e-7", "13:45:56.1", "2024-02-29", "-1 days +02:00:00.5", "$1,000.00", `"a"=>"1", "b"=>NULL`, "(1.5,-2)", "101", `\x00`)
	specs := append([]string{"bit(4) > VARBINARY", "float8 > DECIMAL(9,3)", "float8 > FLOAT", "timestamp > DATE", "key numeric(9,8)", "key time"}, sampleTypes...)
	var encoders []Encoder
	for _, opts := range sampleOptions {
		for _, spec := range specs {
			encoders = append(encoders, encoderFor(f, spec, opts))
		}
	}
	f.Fuzz(func(t *testing.T, v string) {
		for _, encode := range encoders {
			_, _ = run(t, encode, v) // run holds the checks
		}
	})
}
