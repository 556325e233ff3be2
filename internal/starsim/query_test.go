package starsim_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"walrock/internal/starsim"
)

func TestSelect(t *testing.T) {
	r := startWith(t, starsim.Options{}, "s STRING, n DECIMAL(38,2), day DATE, at DATETIME, f DOUBLE, big LARGEINT")
	r.exec(`INSERT INTO d.t VALUES
		(1, 'a', 100000000000000000000.01, '2024-01-01', '2024-01-01 00:00:00', 0.1, 9), (2, 'A', 9.5, '2024-01-02', '2024-01-01 00:00:00.5', 2.5, 10),
		(3, 'a', -20, NULL, NULL, NULL, 100000000000000000000), (4, 'a ', NULL, '2023-12-31', '2025-01-01', -1, NULL)`)
	var chain []string
	for id := range 3000 {
		chain = append(chain, fmt.Sprintf("(id = %d AND s = 'a')", id))
	}
	for _, c := range [][2]string{
		{"SELECT sum(n), min(n), max(big), count(n), count(DISTINCT s), sum(id), avg(id) FROM d.t", "99999999999999999989.51|-20.00|100000000000000000000|3|3|10|2.5"},
		{"SELECT sum(n), count(*) FROM d.t WHERE id > 9", "NULL|0"},
		{"SELECT id FROM d.t ORDER BY n DESC", "1; 2; 3; 4"},
		{"SELECT id FROM d.t WHERE n IN (9.500, '-20') ORDER BY big", "2; 3"},
		{"SELECT id FROM d.t WHERE n > 100000000000000000000", "1"},
		{"SELECT s, count(*) AS c FROM d.t GROUP BY s HAVING c < 3 ORDER BY s", "A|1; a|2; a |1"},
		{"SELECT id FROM d.t WHERE s LIKE 'a_' OR s NOT LIKE 'a%' ORDER BY 1", "2; 4"},
		{"SELECT id FROM d.t WHERE day = at OR at = '2024-01-01 00:00:00.500' ORDER BY id", "1; 2"},
		{"SELECT id FROM d.t WHERE day BETWEEN '2023-12-31 12:00:00' AND '2024-01-01'", "1"},
		{"SELECT id FROM d.t WHERE id IN ('2', 3) AND f IS NOT NULL", "2"},
		{"SELECT id FROM d.t WHERE f = 0.1", "1"},
		{"SELECT id FROM d.t WHERE " + strings.Join(chain, " OR ") + " ORDER BY id", "1; 3"},
		{"SELECT id FROM d.t WHERE id < 3" + strings.Repeat(" AND NOT id = 1", 300), "2"},
		{"SELECT id FROM d.t ORDER BY id DESC LIMIT 1, 2", "3; 2"},
		{"SELECT n * 2, n / 3, id / 4, -f, CASE WHEN id = 2 THEN 1 ELSE 0.5 END, coalesce(NULL, s), round(f) FROM d.t WHERE id = 2", "19.00|3.16666667|0.5|-2.5|1.0|A|3"},
		{"SELECT a.id, b.id FROM d.t a LEFT JOIN d.t b ON b.id = a.id + 3 WHERE a.id < 3 ORDER BY a.id", "1|4; 2|NULL"},
		{"SELECT id FROM d.t WHERE n = (SELECT min(n) FROM d.t) AND id IN (SELECT id FROM d.t)", "3"},
		{"SELECT count(*) FROM (SELECT DISTINCT s FROM d.t UNION ALL SELECT 'z') u", "4"},
		{"SELECT CAST(conv(substr(md5sum('star', NULL, 'rocks'), 1, 15), 16, 10) AS LARGEINT), hex(x'00ff'), length('上')", "1113886894345465701|00FF|3"},
		{"SELECT date_format(at, '%Y-%m-%d %H:%i:%s.%f') FROM d.t WHERE id = 1", "2024-01-01 00:00:00.000000"},
	} {
		r.want(c[0], c[1])
	}
	for statement, want := range map[string]string{
		"SELECT s, count(*) FROM d.t":                            "must be an aggregate expression",
		"SELECT sqlite_version()":                                "No matching function",
		"SELECT id FROM d.t a, d.t b":                            "is ambiguous",
		"SELECT avg(avg(n)) FROM d.t":                            "an aggregate within",
		"SELECT CASE CASE 1 WHEN 1 THEN 1 END WHEN 1 THEN 1 END": "a CASE within",
		"SET sql_select_limit = -1":                              "must be equal or greater than 0",
		"VACUUM":                                                 "syntax error",
		"INSERT INTO d.t (id, day) VALUES (9, 'no')":             "Insert has filtered data",
		"UPDATE d.t SET s = repeat('x', 65534) WHERE id = 1":     "Insert has filtered data",
		"SELECT " + strings.Repeat("(", 1000) + "1":              "levels of nesting",
	} {
		if got := r.rows(statement); !strings.Contains(got, want) {
			t.Errorf("%.60s: got %q, want %q", statement, got, want)
		}
	}
}

func TestSelectLimitCutsOnlyAQueryWithoutItsOwn(t *testing.T) {
	r := startWith(t, starsim.Options{}, "v INT")
	r.db.SetMaxOpenConns(1)
	r.exec("SET sql_select_limit = 1; INSERT INTO d.t SELECT 1, 1 UNION ALL SELECT 2, 2")
	r.want("SELECT id FROM d.t", "1")
	r.want("SELECT id FROM d.t LIMIT 5", "1; 2")
	r.want("SELECT count(*) FROM (SELECT id FROM d.t) u", "2")
	r.exec("SET sql_select_limit = 9223372036854775807")
	r.want("SELECT id FROM d.t", "1; 2")
}

func TestLongInputTakesMemoryInProportion(t *testing.T) {
	r := start(t, starsim.Options{})
	long := strings.Repeat("x", 20000)
	for name, send := range map[string]func(){
		"LIKE": func() { r.want("SELECT 'x' LIKE '"+long+"'", "0") },
		"CASE": func() { r.want("SELECT CASE"+strings.Repeat(" WHEN false THEN '"+long[:100]+"'", 1500)+" END", "NULL") },
		"path": func() {
			_, err := sendHead(t, r.HTTPAddr(), "PUT /api/d/"+long+"/_stream_load HTTP/1.0", "Authorization", basic("root", "")).read()
			must(t, err)
		},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		send()
		runtime.ReadMemStats(&after)
		if taken := (after.TotalAlloc - before.TotalAlloc) >> 20; taken > 50 {
			t.Errorf("a long %s took %d MiB", name, taken)
		}
	}
}

func TestWrites(t *testing.T) {
	r := startWith(t, starsim.Options{}, "n INT NOT NULL, s STRING")
	r.create("k", "unused INT")
	r.exec("INSERT INTO d.t VALUES (1, 1, 'a'), (2, 2, 'b'), (3, 3, 'c'); INSERT INTO d.k (id) VALUES (1), (2)")
	r.exec("INSERT INTO d.t (id, n) VALUES (1, 10); UPDATE d.t SET n = n + 5 WHERE s = 'b'")
	r.exec("DELETE FROM d.t WHERE NOT EXISTS (SELECT 1 FROM d.k WHERE k.id = t.id)")
	r.want("SELECT * FROM d.t", "1|10|a; 2|7|b")
	r.exec("INSERT OVERWRITE d.t SELECT id + 1, 0, NULL FROM d.k")
	r.want("SELECT * FROM d.t", "2|0|NULL; 3|0|NULL")
}

func TestReadersSeeWholeLoads(t *testing.T) {
	const accounts = 2000
	r := startWith(t, starsim.Options{}, "v INT")
	body := func(round int) string {
		rows := make([]string, accounts)
		for id := range rows {
			rows[id] = fmt.Sprintf(`{"id":%d,"v":%d}`, id, round)
		}
		return "[" + strings.Join(rows, ",") + "]"
	}
	r.wantLoad("Success", "first", body(0))
	done := make(chan struct{})
	go func() {
		defer close(done)
		for round := range 40 {
			r.wantLoad("Success", fmt.Sprint("l", round), body(round))
		}
	}()
	for loading := true; loading; {
		select {
		case <-done:
			loading = false
		default:
		}
		r.want("SELECT count(*), count(DISTINCT v) FROM d.t", fmt.Sprint(accounts, "|1"))
	}
}
