package convert

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"walrock/internal/testbed/pgtest"
)

const oracleSetup = `
SET DateStyle = ISO; SET TimeZone = UTC; SET IntervalStyle = postgres; SET extra_float_digits = 3; SET lc_monetary = 'C';
SELECT setseed(0.25);
CREATE FUNCTION pick(n int) RETURNS int LANGUAGE sql AS 'SELECT floor(random() * n)::int';
CREATE FUNCTION digits(n int) RETURNS text LANGUAGE sql AS
	$$ SELECT '0' || coalesce(string_agg(substr('0123456789999900', pick(16) + 1, 1), ''), '') FROM generate_series(1, n) $$;
CREATE FUNCTION number(whole int, fraction int) RETURNS numeric LANGUAGE sql AS
	$$ SELECT (digits(pick(whole)) || '.' || substr(digits(pick(fraction)), 2))::numeric * (pick(2) * 2 - 1) $$;
CREATE FUNCTION words() RETURNS text LANGUAGE sql AS $$
	SELECT coalesce(string_agg((ARRAY['a', 'plain words', ' ', '"', '\', '''', ',', '{', '}', 'NULL', '上', '🎉', 'é',
		chr(pick(127) + 1), E'\n'])[pick(15) + 1], ''), '') FROM generate_series(1, pick(12)) $$;
CREATE FUNCTION moment(years int) RETURNS timestamp LANGUAGE sql AS $$
	SELECT timestamp '4000-01-01 BC' + pick(years * 365) * interval '1 day' + random() * interval '24 hours' $$;
CREATE FUNCTION document(depth int) RETURNS jsonb LANGUAGE plpgsql AS $$ BEGIN
	RETURN CASE CASE WHEN depth = 0 THEN pick(4) ELSE 4 + pick(2) END
	WHEN 0 THEN to_jsonb(words()) WHEN 1 THEN to_jsonb(number(8, 8)) WHEN 2 THEN 'true' WHEN 3 THEN to_jsonb(pick(9) * 1e25)
	WHEN 4 THEN jsonb_build_array(document(pick(depth)), NULL, document(pick(depth)))
	ELSE jsonb_build_object('k' || words(), document(pick(depth)), 'j' || words(), document(pick(depth))) END;
END $$`

// In each case PostgreSQL makes random values v and says which must fit. Then
// it reads back j, our JSON for each, or s, the text inside j, and judges that.
var oracleCases = []struct {
	column string
	opts   Options
	value  string
	fits   string
	equal  string
}{
	{"int8 > INT", Options{}, "(number(12, 1))::int8", "v BETWEEN -2147483648 AND 2147483647", "s::int = v"},
	{"numeric", Options{}, "number(22, 25)", "abs(v) < 1e18 AND v = round(v, 20)", "s::numeric = v"},
	{"numeric > DECIMAL(5,2)", Options{Round: true}, "number(5, 6)", "abs(round(v, 2)) < 1000", "s::numeric = round(v, 2)"},
	{"numeric > SMALLINT", Options{Round: true}, "number(7, 3)", "round(v) BETWEEN -32768 AND 32767", "s::int2 = round(v)"},
	{"numeric(60,20)", Options{}, "number(41, 21)::numeric(60,20)", "true", "s = v::text"},
	{"key numeric", Options{}, "number(3, 4)", "true", `s::numeric = v AND s !~ '\.\d*0$'`},
	{"key numeric(12,10)", Options{Flink: true}, "(number(4, 1) / 1e9)::numeric(12,10)", "true", "s::numeric = v"},
	{"float8", Options{}, "(random() - 0.5) * 10 ^ (pick(600) - 300)", "true", "s::float8 = v"},
	{"float4 > DOUBLE", Options{}, "((random() - 0.5) * 10 ^ (pick(60) - 30))::float4", "true", "s::float8 = v::float8"},
	{"money > DECIMAL(38,2)", Options{}, "number(16, 3)::money", "true", "s::numeric = v::numeric"},
	{"text", Options{}, "words()", "true", "s = v"},
	{"text > VARCHAR(12)", Options{}, "words()", "octet_length(v) <= 12", "s = v"},
	{"text > VARCHAR(12)", Options{Truncate: true}, "words()", "true",
		"s = left(v, length(s)) AND octet_length(s) <= 12 AND (s = v OR octet_length(left(v, length(s) + 1)) > 12)"},
	{"bytea", Options{}, "convert_to(words(), 'UTF8')", "true", "decode(s, 'base64') = v"},
	{"inet", Options{}, "regexp_replace(md5(words()), '(....)(?=.)', '\\1:', 'g')::inet", "true", "s::inet = v"},
	{"box", Options{}, "box(point(-random() / 1e200, -random() / 1e200), point(-random() / 1e100, -random() / 1e100))", "true", "s = v::text"},
	{"tstzrange", Options{}, "tstzrange(moment(1000), moment(1000) + interval '1001 years')", "true", "s::tstzrange = v"},
	{"date", Options{}, "moment(16000)::date", "v BETWEEN '0001-01-01' AND '9999-12-31'", "s::date = v"},
	{"timestamp", Options{}, "moment(16000)", "v >= '0001-01-01' AND v < '10000-01-01'", "s::timestamp = v"},
	{"timestamptz", zone("America/New_York"), "moment(16000)::timestamptz",
		"v AT TIME ZONE 'America/New_York' BETWEEN '0001-01-01' AND '9999-12-31 23:59:59.999999'",
		"s::timestamp = v AT TIME ZONE 'America/New_York'"},
	{"key timestamptz", zone("Australia/Lord_Howe"), "timestamptz '2018-03-31 13:00' + random() * interval '4 hours'",
		`(SELECT count(*) = 1 FROM generate_series(v - interval '2 hours', v + interval '2 hours', '15 minutes') other
			WHERE other AT TIME ZONE 'Australia/Lord_Howe' = v AT TIME ZONE 'Australia/Lord_Howe')`,
		"s::timestamp = v AT TIME ZONE 'Australia/Lord_Howe'"},
	{"time", Options{Flink: true}, "moment(1)::time(2)", "true", "s::time = v AND length(s) = 15"},
	{"interval", Options{Interval: IntervalISO}, randomInterval, "true", "s::interval::text = v::text"},
	{"interval", Options{Interval: IntervalMicros}, randomInterval, "true",
		`s::int8 = (extract(year FROM v) * 12 + extract(month FROM v))::int8 * 2629800000000
			+ (extract(day FROM v) * 1440 + extract(hour FROM v) * 60 + extract(minute FROM v))::int8 * 60000000
			+ extract(microseconds FROM v)::int8`},
	{"jsonb", Options{}, "document(pick(5))", "true", "j = v"},
	{"json", Options{}, "jsonb_pretty(document(pick(5)))::json", "true", "j = v::jsonb"},
	{"text[]", Options{}, "ARRAY[words(), nullif(words(), ''), words()]", "true", "j = to_jsonb(v)"},
	{"jsonb[]", Options{}, "ARRAY[document(2), document(0)]", "true", "j = to_jsonb(v)"},
	{"int4[]", Options{}, "array_fill(pick(9), ARRAY[pick(3) + 1], ARRAY[pick(3)])", "array_lower(v, 1) = 1", "j = to_jsonb(v)"},
	{"date[]", Options{}, "ARRAY[moment(8000), moment(8000)]::date[]", "date '0001-01-01' <= ALL (v)", "j = to_jsonb(v)"},
}

const randomInterval = `pick(2) * (pick(60) - 30) * interval '1 month' + pick(2) * (pick(60) - 30) * interval '1 day'
	+ pick(2) * (random() - 0.5) * 10 ^ pick(7) * interval '1 second'`

func TestAgainstPostgreSQL(t *testing.T) {
	const count = 400
	ctx, conn := context.Background(), pgtest.NewDB(t).Conn(t)
	// The simple protocol gives each value in the text form that COPY and the stream use.
	query := func(t *testing.T, sql string) [][][]byte {
		t.Helper()
		results, err := conn.PgConn().Exec(ctx, sql).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		return results[len(results)-1].Rows
	}
	query(t, oracleSetup)
	for _, c := range oracleCases {
		t.Run(c.column, func(t *testing.T) {
			rows := query(t, fmt.Sprintf(`DROP TABLE IF EXISTS sample;
				CREATE TEMP TABLE sample AS SELECT n, %s AS v FROM generate_series(1, %d) n;
				SELECT v, %s FROM sample ORDER BY n`, c.value, count, c.fits))
			encode, ours, fitting := encoderFor(t, c.column, c.opts), make([]*string, count), 0
			for i, row := range rows {
				value, err := run(t, encode, string(row[0]))
				if IsMisfit(err) == (row[1][0] == 't') || errors.Is(err, errMalformed) {
					t.Fatalf("%q gave %s, %v", row[0], value, err)
				}
				if !IsMisfit(err) {
					ours[i] = &value
					fitting++
					checkReadBack(t, c.column, c.opts, value)
				}
			}
			if fitting < count/10 || c.fits != "true" && fitting == count {
				t.Fatalf("%d of %d values fit, which tests only one side", fitting, count)
			}
			wrong, _ := conn.Query(ctx, fmt.Sprintf(`SELECT v::text || ' became ' || j::text FROM sample
				JOIN (SELECT n, t::jsonb AS j, t::jsonb #>> '{}' AS s FROM unnest($1::text[]) WITH ORDINALITY u(t, n)) ours USING (n)
				WHERE j IS NOT NULL AND (%s) IS NOT TRUE LIMIT 3`, c.equal), pgx.QueryExecModeDescribeExec, ours)
			if list, err := pgx.CollectRows(wrong, pgx.RowTo[string]); err != nil || len(list) > 0 {
				t.Error(strings.Join(list, "\n"), err)
			}
		})
	}
}
