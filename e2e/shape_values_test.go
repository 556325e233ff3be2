package e2e

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"walrock/internal/testbed"
)

// A valueSource spells random values that fit the default type map, as PostgreSQL reads them.
type valueSource struct{ *rand.Rand }

func (v valueSource) text(most int) string {
	awkward := []string{`\`, `"`, `'`, "\t", "\n", "\r", `\N`, `\.`, ",", "{", "}", " ", "NULL", "\x01", "\x7f", "é", "名", "😀", "\u2028", "\ufffd"}
	var text string
	for range v.IntN(most + 1) {
		if v.IntN(2) == 0 {
			text += awkward[v.IntN(len(awkward))]
		} else {
			text += string(rune(1 + v.IntN(0xd7ff>>v.IntN(10))))
		}
	}
	return text
}

func (v valueSource) integer(bits int) string {
	return strconv.FormatInt(int64(v.Uint64())>>(64-bits+v.IntN(2)*v.IntN(bits)), 10)
}

func (v valueSource) decimal(whole, fraction int) string {
	text := []byte{"+-"[v.IntN(2)], '0'}
	for i, digits := range []int{whole, fraction} {
		for range v.IntN(digits + 1) {
			text = append(text, "01234567890099"[v.IntN(14)])
		}
		if i == 0 {
			text = append(text, '.')
		}
	}
	return string(text)
}

func (v valueSource) moment() string {
	first, last := time.Date(1, 1, 3, 0, 0, 0, 0, time.UTC).UnixMicro(), time.Date(9999, 12, 29, 0, 0, 0, 0, time.UTC).UnixMicro()
	return time.UnixMicro(first + v.Int64N(last-first)).UTC().Format("2006-01-02 15:04:05.999999")
}

func (v valueSource) document(depth int) string {
	quoted := func(text string) string {
		spelled, _ := json.Marshal(text) // A string always has a spelling.
		return string(spelled)
	}
	switch kind := v.IntN(5); {
	case depth > 0 && kind < 2:
		return fmt.Sprintf("{%s: %s, \"b\": [null, %s]}", quoted("a"+v.text(4)), v.document(depth-1), v.document(depth-1))
	case kind == 2:
		return v.integer(64)
	case kind == 3:
		return fmt.Sprintf("%d.%03d", v.IntN(1e6), v.IntN(1000))
	}
	return quoted(v.text(10))
}

type randomColumn struct {
	sqlType string
	value   func() string
}

// columns are the scalar types, and an array of each.
func (v valueSource) columns() []randomColumn {
	columns := []randomColumn{
		{"bool", func() string { return strconv.Itoa(v.IntN(2)) }},
		{"int2", func() string { return v.integer(16) }},
		{"int4", func() string { return v.integer(32) }},
		{"int8", func() string { return v.integer(64) }},
		{"float4", func() string { return fmt.Sprint(float32(v.NormFloat64() * math.Pow10(v.IntN(60)-30))) }},
		{"float8", func() string { return fmt.Sprint(v.NormFloat64() * math.Pow10(v.IntN(600)-300)) }},
		{"numeric(38, 10)", func() string { return v.decimal(28, 10) }},
		{"numeric(4, 4)", func() string { return v.decimal(0, 4) }},
		{"numeric(60, 20)", func() string { return v.decimal(40, 20) }},
		{"numeric", func() string { return v.decimal(18, 20) }},
		{"text", func() string { return v.text(30) }},
		{"varchar(8)", func() string { return v.text(2) }},
		{"bytea", func() string { return fmt.Sprintf(`\x00%xff`, v.text(10)) }},
		{"date", v.moment},
		{"timestamp", v.moment},
		{"timestamptz", func() string { return fmt.Sprintf("%s%+03d", v.moment(), v.IntN(25)-12) }},
		{"time", func() string { return v.moment()[11:] }},
		{"interval", func() string {
			return v.integer(20) + " months " + v.integer(20) + " days " + v.decimal(6, 5) + "0 seconds"
		}},
		{"uuid", func() string { return fmt.Sprintf("%016x%016x", v.Uint64(), v.Uint64()) }},
		{"json", func() string { return v.document(2) }},
		{"jsonb", func() string { return v.document(2) }},
	}
	escaper := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	for _, element := range columns {
		columns = append(columns, randomColumn{element.sqlType + "[]", func() string {
			elements := make([]string, v.IntN(4))
			for i := range elements {
				if elements[i] = "NULL"; v.IntN(5) > 0 {
					elements[i] = `"` + escaper.Replace(element.value()) + `"`
				}
			}
			return "{" + strings.Join(elements, ",") + "}"
		}})
	}
	return columns
}

func TestShapeRandomValuesByCopyAndStream(t *testing.T) {
	t.Parallel()
	const rows = 100
	random := valueSource{rand.New(rand.NewPCG(1, 2))}
	columns := random.columns()
	bed := testbed.New(t, testbed.Options{})
	definitions, parameters := "id int, name text", "$1, $2"
	for i, c := range columns {
		definitions += fmt.Sprintf(", c%d %s", i, c.sqlType)
		parameters += fmt.Sprintf(", $%d", i+3)
	}
	bed.Exec("CREATE TABLE t (" + definitions + ", PRIMARY KEY (id, name));")
	insert := func(first int) {
		conn := bed.Session("main").PgConn()
		for id := first; id < first+rows; id++ {
			values := [][]byte{[]byte(strconv.Itoa(id)), []byte(random.text(20))}
			for _, c := range columns {
				if random.IntN(10) == 0 {
					values = append(values, nil)
				} else {
					values = append(values, []byte(c.value()))
				}
			}
			bed.Must(conn.ExecParams(t.Context(), "INSERT INTO t VALUES ("+parameters+")", values, nil, nil, nil).Read().Err)
		}
	}

	insert(0)
	bed.Start()
	bed.Equal()
	insert(rows)
	bed.Exec(`UPDATE t SET id = -id WHERE id % 3 = 1;
		DELETE FROM t WHERE id % 7 = 2;`)
	bed.Equal()
	bed.Stop()
}
