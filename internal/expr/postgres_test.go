package expr

import (
	"fmt"
	"math/rand"
	"regexp"
	"strings"
	"testing"

	"walrock/internal/change"
	"walrock/internal/testbed/pgtest"
)

// edgeColumns hold the values at which arithmetic and calendars go wrong.
var edgeColumns = []struct {
	name, sql string
	typ       change.Type
	values    string
}{
	{"h", "int2", change.Type{Kind: change.Int16}, "0|1|-1|7|32767|-32768"},
	{"i", "int4", int32Type, "0|1|-1|2|-3|40|46341|2147483647|-2147483648"},
	{"j", "int8", int64Type, "0|-1|5|3037000500|9007199254740993|9223372036854775807|-9223372036854775808"},
	{"p", "numeric(10,2)", decimalColumn(10, 2), "0|0.05|-0.55|19.9|-2.5|99999999.99|NaN"},
	{"q", "numeric", decimalColumn(0, 0), "0|1.50|-0.000000000000000000005|922337203685477580.7|-9223372036854775808|123456789012345678901234567890.125|NaN"},
	{"f", "float8", float64Type, "0|1.5|-0.1|0.00001|1e15|123456.789|NaN|Infinity|-Infinity"},
	{"s", "text", textType, `|a|ab|abab| a b |上海🎉x|a%_b|"\|NULL`},
	{"b", "bool", boolType, "t|f"},
	{"d", "date", dateType, "2024-02-29|2023-01-31|1969-12-31|0044-03-15 BC|0001-01-01|12345-06-07"},
	{"t", "timestamp", timestampType, "2024-01-31 13:45:56.123456|1999-12-31 23:59:59.9|2021-01-03 00:00|0001-12-31 10:00 BC|20000-02-29 12:00"},
	{"u", "timestamp", timestampType, "infinity|-infinity|2024-01-31 13:45:56.123456|294276-12-01 00:00"},
	{"z", "timestamptz", instantType, "2024-03-10 06:59:59Z|2024-03-10 07:00Z|2024-11-03 05:30Z|2024-11-03 06:30Z|1960-01-01 00:00Z|infinity"},
	{"a", "text[]", arrayOf(textType), `{}|{a,NULL,"NULL"}|{"","a b","\"\\"}|{上海🎉x}`},
}

// grammar lists each type's forms: ours, and after ⇒ PostgreSQL's if that is another.
// «N» is a new expression of type N; on PostgreSQL's side «1» is the first of them.
var grammar = map[string][]string{
	"I": {"h", "i", "j", "3", "(-2)", "(«I» + «I»)", "(«I» - «I»)", "(«I» * «I»)", "(«I» / «I»)", "(«I» % «I»)", "(- «I»)", "ABS(«I»)",
		"CHAR_LENGTH(«S»)", "POSITION(«S» IN «S»)", "COALESCE(«I», «I»)", "CASE WHEN «B» THEN «I» ELSE «I» END", "CARDINALITY(a)",
		"YEAR(«T») ⇒ extract(year FROM «1»)::int8", "WEEK(«T») ⇒ extract(week FROM «1»)::int8", "DAYOFYEAR(«T») ⇒ extract(doy FROM «1»)::int8",
		"CAST(«N» AS BIGINT) ⇒ trunc(«1»)::int8", "CASE «I» WHEN 1 THEN 10 WHEN -1 THEN 20 END"},
	"N": {"p", "q", "1.25", "(«N» + «N»)", "(«N» - «I»)", "(«N» * «N»)", "(«N» % «N»)", "(- «N»)", "ABS(«N»)", "CEIL(«N»)", "FLOOR(«N»)",
		"ROUND(«N», 1)", "ROUND(«N», -1)", "COALESCE(«N», «I»)", "ROUND(«N» / 7, 3) ⇒ round(round(«1», 60) / 7, 3)"},
	"F": {"f", "(«F» + «F»)", "(«F» * «N»)", "(«F» / «I»)", "FLOOR(«F»)", "CAST(«N» AS DOUBLE PRECISION)", "CAST(«I» AS DOUBLE PRECISION)"},
	"S": {"s", "'a'::", "'b'::", "(«S» || «S»)", "LEFT(«S», 2)", "RIGHT(«S», 2)", "SUBSTR(«S», 2, 3)", "LPAD(«S», 6, 'x海')", "RPAD(«S», 3, '.')",
		"REPLACE(«S», «S», «S»)", "REPEAT(«S», 2)", "BTRIM(«S», «S»)", "TRIM(LEADING 'a' FROM «S»)", "CONCAT_WS(«S», «S», «S»)", "NULLIF(«S», «S»)",
		"CAST(«I» AS VARCHAR)", "a[2]", "a[3]", "CAST(ARRAY[«S», «S»] AS VARCHAR)", "REGEXP_REPLACE(«S», '[ab]+', '-') ⇒ regexp_replace(«1», '[ab]+', '-', 'g')"},
	"T": {"t", "CAST(d AS TIMESTAMP)", "(«T» + INTERVAL '1' MONTH)", "(«T» - INTERVAL '1 12:30' DAY TO MINUTE)", "CAST(«T» AS DATE)",
		"TIMESTAMPADD(MONTH, -13, «T») ⇒ («1» - interval '13 months')", "COALESCE(«T», «T»)"},
	"U": {"u", "CAST(z AS TIMESTAMP)", "(«U» + INTERVAL '45' DAY)", "CAST(«U» AS DATE)", "COALESCE(«U», «T»)"},
	"B": {"b", "(«I» < «I»)", "(«N» = «I»)", "(«N» >= «N»)", "(«F» > «F»)", "(«F» = «N»)", `(«S» <= «S») ⇒ («1» <= «2» COLLATE "C")`, "(«U» < «T»)",
		"(«B» AND «B»)", "(«B» OR «B»)", "(NOT «B»)", "(«B» IS NOT FALSE)", "(«N» IS NULL)", "(«I» NOT IN (1, «I»))", "(«N» BETWEEN -1 AND «I»)",
		"(«S» IS DISTINCT FROM «S»)", "(«S» LIKE «S» ESCAPE '!')", "(«S» LIKE '%a%b')", "(«S» NOT LIKE '_!%%' ESCAPE '!')", "(«S» SIMILAR TO '(ab)+|%[x-z]')"},
}

var placeholder = regexp.MustCompile(`«.»`)

func generate(r *rand.Rand, typ string, depth int) (ours, sql string) {
	form := grammar[typ][r.Intn(len(grammar[typ]))]
	for depth == 0 && strings.Contains(form, "«") {
		form = grammar[typ][r.Intn(len(grammar[typ]))]
	}
	if text, typed := strings.CutSuffix(form, "::"); typed {
		return text, text + "::text"
	}
	ours, sql, respelled := strings.Cut(form, " ⇒ ")
	if !respelled {
		sql = ours
	}
	for i, slot := range placeholder.FindAllString(ours, -1) {
		a, b := generate(r, strings.Trim(slot, "«»"), depth-1)
		ours = strings.Replace(ours, slot, a, 1)
		if respelled {
			slot = fmt.Sprintf("«%d»", i+1)
		}
		sql = strings.Replace(sql, slot, b, 1)
	}
	return ours, sql
}

func TestAgreesWithPostgres(t *testing.T) {
	const rowCount, expressions = 25, 700
	r, db := rand.New(rand.NewSource(1)), pgtest.NewDB(t)
	conn := db.Conn(t).PgConn()
	query := func(sql string) [][][]byte {
		results, err := conn.Exec(t.Context(), sql).ReadAll()
		if err != nil {
			t.Fatalf("%s: %v", sql, err)
		}
		return results[len(results)-1].Rows
	}
	scope := Scope{Zone: zoneNamed(t, "America/New_York")}
	var selected []string
	for _, column := range edgeColumns {
		scope.Columns = append(scope.Columns, Column{column.name, column.typ})
		values, picked := strings.Split(column.values, "|"), make([]string, rowCount)
		for i := range picked {
			if picked[i] = "NULL"; r.Intn(10) > 0 {
				picked[i] = "$$" + values[r.Intn(len(values))] + "$$"
			}
		}
		selected = append(selected, fmt.Sprintf("(ARRAY[%s])[id]::%s AS %s", strings.Join(picked, ","), column.sql, column.name))
	}
	rows := query(fmt.Sprintf(`SET TimeZone = 'UTC'; SET extra_float_digits = 3;
		CREATE TABLE edge AS SELECT %s, id FROM generate_series(1, %d) id;
		CREATE FUNCTION answers(e text) RETURNS SETOF text LANGUAGE plpgsql SET TimeZone = 'America/New_York' AS $f$
		DECLARE v text;
		BEGIN FOR n IN 1..%[2]d LOOP
			BEGIN EXECUTE 'SELECT (' || e || ')::text FROM edge WHERE id = ' || n INTO v;
			EXCEPTION WHEN data_exception OR feature_not_supported THEN v = 'error'; END;
			RETURN NEXT v;
		END LOOP; END $f$;
		SELECT * FROM edge ORDER BY id`, strings.Join(selected, ", "), rowCount))

	compared := 0
	for n := range expressions {
		depth := 1 + n%3
		ours, sql := generate(r, string("INFSTUB"[n%7]), depth)
		p, err := compileText(ours, scope, Compile)
		for i, theirs := range query("SELECT answers($e$" + sql + "$e$)") {
			got, want := failed, answer(theirs[0], nil)
			if err == nil {
				got = answer(p.Eval(rows[i]))
			}
			// SQL leaves open whether an operand that fails is computed when another is NULL or decides.
			if (got == failed) != (want == failed) && depth > 1 && (got == nullText || want == failed || err != nil && strings.Contains(err.Error(), "zero")) {
				continue
			}
			// PostgreSQL 14 made NaN / 0 a NaN, as it is here.
			if got == "NaN" && want == failed && strings.Contains(sql, "/") && conn.ParameterStatus("server_version") < "14" {
				continue
			}
			if compared++; got != want && (err != nil || !sameValue(p.Type(), got, want)) {
				t.Errorf("%s of %q: got %q (%v), PostgreSQL gives %q", ours, rows[i], got, err, want)
				break
			}
		}
	}
	if compared < rowCount*expressions*95/100 {
		t.Errorf("only %d answers were compared", compared)
	}
	t.Logf("compared %d answers", compared)
}
