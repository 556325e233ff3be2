package syntax

import (
	"strings"
	"testing"
)

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"SELECT a.*, -1.5e3, x'0a', [1], CASE a WHEN 1 THEN 'it''s\\n' END FROM d.t a LEFT JOIN (SELECT 1) b ON a.x NOT IN (1, 2) ORDER BY 1 DESC LIMIT 1, 2",
		"CREATE TABLE `d`.`t` (a ARRAY<DECIMAL(5,2)> NULL DEFAULT \"x\" COMMENT 'c') PRIMARY KEY (a) PARTITION BY date_trunc('day', a) PROPERTIES ('a' = 'b')",
		"ALTER TABLE t ADD COLUMN (a INT), MODIFY COLUMN b TEXT AFTER a; GRANT SELECT ON d.* TO 'u'@'%'; SET NAMES utf8 /* c */ -- d",
		"INSERT INTO t WITH LABEL l (a) VALUES (1); UPDATE t SET a = 1; DELETE FROM t USING u WHERE true; SHOW TABLES FROM d LIKE 'a'",
		"`id`,b=hex(`a`)",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, sql string) {
		if statements, err := Parse(sql); (err == nil) == (len(statements) == 0) {
			t.Errorf("got %d statements and the error %v", len(statements), err)
		}
		_, _ = ParseColumns(sql) // must not panic
		escaped := strings.NewReplacer(`\`, `\\`, `'`, `\'`, `"`, `\"`).Replace(sql)
		statements, err := Parse("SELECT '" + escaped + "'")
		if err != nil || statements[0].(*Select).Items[0].Expr.Value.Text != sql {
			t.Errorf("%q did not survive as a literal: %v", sql, err)
		}
	})
}
