package expr

import (
	"strings"
	"testing"
	"time"

	"walrock/internal/change"
)

const nullText = "∅"

func decimalColumn(precision, scale int) change.Type {
	return change.Type{Kind: change.Decimal, Name: "numeric", Precision: precision, Scale: scale}
}

// sampleColumns is the table that Flink's answers were recorded on.
var sampleColumns = []Column{
	{"id", int32Type}, {"small", change.Type{Kind: change.Int16}}, {"qty", int32Type}, {"big", int64Type},
	{"weight", change.Type{Kind: change.Float32}}, {"ratio", float64Type},
	{"price", decimalColumn(10, 2)}, {"rate", decimalColumn(6, 4)}, {"active", boolType},
	{"name", change.Type{Kind: change.Text, Name: "varchar", Length: 20}}, {"note", textType}, {"digits", textType},
	{"born", dateType}, {"opens", change.Type{Kind: change.Time, Scale: 3}},
	{"created", timestampType}, {"shipped", timestampType}, {"nums", arrayOf(int32Type)},
	{"__namespace_name__", textType}, {"__schema_name__", textType}, {"__table_name__", textType}, {"__data_event_type__", textType},
}

var sampleRows = []change.Row{
	rowOf("1|3|7|1709214356|1.5|2.5|19.90|0.0825|t|Alice|  a-b_c 50% |42|1990-01-31|09:30:15.25|2024-01-31 13:45:56.123456|2024-03-01 08:00:00|{10,20,30}||public|sample|+I"),
	rowOf("2|-2|-7|-1|-0.25|-2.5|-0.55|1.5000|f|上海🎉x|O'Neil| -3.70 |2024-02-29|23:59:00|2023-12-31 23:59:59.999|2023-12-30 00:00:00|{5}||public|sample|+I"),
	rowOf("3|0|2147483647|5000000000|0|10000000000|100.00|0.0000|t||true|abc|1969-12-31|00:00:00|1969-12-31 16:00:00|2040-06-15 12:30:00.5|{}||public|sample|+I"),
	rowOf("4" + strings.Repeat("|"+nullText, 16) + "||public|sample|+I"),
}

func rowOf(text string) (row change.Row) {
	for field := range strings.SplitSeq(text, "|") {
		if field == nullText {
			row = append(row, nil)
		} else {
			row = append(row, []byte(field))
		}
	}
	return row
}

func zoneNamed(t testing.TB, name string) *time.Location {
	t.Helper()
	zone, err := time.LoadLocation(name)
	if err != nil {
		t.Fatal(err)
	}
	return zone
}

func sampleScope(t testing.TB) Scope {
	return Scope{Columns: sampleColumns, Zone: zoneNamed(t, "Asia/Shanghai")}
}

func compileText(text string, scope Scope, compile func(*Expr, Scope) (*Program, error)) (*Program, error) {
	e, err := Parse(text)
	if err != nil {
		return nil, err
	}
	return compile(e, scope)
}

func mustCompile(t testing.TB, text string, scope Scope) *Program {
	t.Helper()
	p, err := compileText(text, scope, Compile)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return p
}

const failed = "error"

// answer is a result as text, with marks for NULL and for an error.
func answer(v change.Value, err error) string {
	switch {
	case err != nil:
		return failed
	case v == nil:
		return nullText
	}
	return string(v)
}

// sameValue compares two spellings of a value of the type.
func sameValue(typ change.Type, a, b string) bool {
	if typ.Kind == change.Bool {
		short := strings.NewReplacer("true", "t", "false", "f")
		a, b = short.Replace(a), short.Replace(b)
	}
	var x, y value
	read := readerOf(typ)
	return a == b || read(&x, []byte(a)) && read(&y, []byte(b)) && ordering(typ)(&x, &y) == 0
}
