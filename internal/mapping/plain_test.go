package mapping

import (
	"math/rand/v2"
	"strings"
	"testing"

	"walrock/internal/change"
)

func TestTheShortCutAgreesWithTheLongWay(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	pick := func(values ...string) change.Value {
		switch n := random.IntN(40); n {
		case 0:
			return nil
		case 1:
			return change.Unchanged()
		}
		return []byte(values[random.IntN(len(values))])
	}
	table := tableOf("k text", "n integer", "a_name_of_twelve text", "twelve_bytes numeric(6,2)", "thirteen_long integer")
	table.Key, table.Identity = []int16{1, 2}, []int16{1, 2}
	for _, c := range []struct {
		rules
		plain bool
	}{
		{rules{}, true},
		{rules{transform: `projection: "*, __table_name__, __data_event_type__"`}, true},
		{rules{transform: `projection: "*, n + 1 AS next"`}, false},
		{rules{transform: `projection: "*, n + 1 AS next", primary-keys: "k, next"`}, false},
		{rules{transform: "filter: n > 0"}, false},
	} {
		m, err := c.apply(table)
		if err != nil {
			t.Fatal(err)
		}
		m.config.Sink.Unfit.Round = true
		sink := sinkFor(m)
		sink.Column("thirteen_long").NotNull = true
		p, err := m.Bind(sink, false)
		if err != nil {
			t.Fatal(err)
		}
		taken := 0
		for range 3000 {
			p.Stamp(Inserted, 0)
			copy(p.Row, change.Row{pick("", "k", strings.Repeat("k", 100+random.IntN(30)), strings.Repeat("\x01", 30)),
				pick("0", "-5", "12", "2147483647", "2147483648"), pick("", `a"b`), pick("1.50", "1.505", "1.505", "NaN"), pick("7", "07")})
			p.Altered = 0
			short, keyEnd := p.AppendPlain(append(make([]byte, 0, 1+random.IntN(80)), '{'))
			if keyEnd == 0 {
				if p.Altered != 0 {
					t.Fatalf("%q was left to the long way, and yet counted as altered", p.Row)
				}
				continue
			}
			taken++
			altered := p.Altered
			p.Altered = 0
			key, _ := p.AppendKey(nil)
			if long, bad := upsert(p, nil, nil); bad != nil || !p.Knows(p.RowInputs) || string(short) != string(long) || string(short[1:keyEnd]) != string(key) || altered != p.Altered {
				t.Fatalf("%+v on %q gave %s with key %s, want %s with key %s (%v)", c.rules, p.Row, short, short[1:keyEnd], long, key, bad)
			}
		}
		if c.plain != (taken > 200) {
			t.Errorf("%+v took the short cut for %d rows", c.rules, taken)
		}
	}
}
