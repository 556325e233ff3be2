package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"walrock/internal/starsim"
	"walrock/internal/testbed"
)

// Every load is slow, so the sink always lags behind hot rows, moving rows and keys that come and go.
// Only the rows that were damaged on purpose may be named.
func TestVerifyUnderWrites(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, testbed.Options{Simulator: &starsim.Options{}})
	tables := []string{"plain", "computed"}
	for _, table := range tables {
		bed.Exec(fmt.Sprintf(`CREATE TABLE %s (id int PRIMARY KEY, n int, pad text);
			INSERT INTO %[1]s SELECT i, 0, repeat('x', 200) FROM generate_series(1, 1000) i;`, table))
	}
	bed.Configure(`transform: [{source-table: public.computed, projection: "id * 2 AS k, n", primary-keys: k}]`)
	bed.Compare("computed", "SELECT id * 2 AS k, n FROM computed")
	bed.Start()
	bed.Equal()
	bed.ExecSink(`UPDATE plain SET n = -1 WHERE id = 900;
		DELETE FROM plain WHERE id = 901;
		INSERT INTO plain (id) VALUES (-2);
		UPDATE computed SET n = -1 WHERE k = 1800;
		DELETE FROM computed WHERE k = 1802;
		INSERT INTO computed (k) VALUES (-4);`)
	bed.DelayLoads(starsim.BeforeCommit, 400*time.Millisecond, func(load starsim.Load) bool { return load.Table != "_walrock_state" })
	random := rand.New(rand.NewPCG(1, 0))
	keepWriting(t, bed, 2*time.Millisecond, func(n int) string {
		table := tables[n%2]
		return anyOf(random,
			fmt.Sprintf("UPDATE %s SET n = n + 1 WHERE id = %d", table, 1+random.IntN(3)),
			fmt.Sprintf("UPDATE %s SET n = 1 - n WHERE id = %d", table, 10+random.IntN(10)),
			fmt.Sprintf("UPDATE %s SET n = n + 1, pad = repeat('y', %d) WHERE id = %d", table, random.IntN(1500), 100+random.IntN(700)),
			fmt.Sprintf("INSERT INTO %s VALUES (%d, 0) ON CONFLICT DO NOTHING", table, 2000+random.IntN(40)),
			fmt.Sprintf("DELETE FROM %s WHERE id = %d", table, 2000+random.IntN(40)))
	})
	bed.SourceReturns("SELECT sum(n) > 20 FROM plain", "t")

	type keys struct{ Keys []string }
	type table struct{ Missing, Extra, Different, Shared keys }
	var report struct{ Tables []table }
	result := bed.Command("verify", "--json")
	if err := json.Unmarshal([]byte(result.Stdout), &report); err != nil {
		t.Fatalf("%v: %+v", err, result)
	}
	one := func(key string) keys { return keys{[]string{key}} }
	want := []table{{Missing: one("k=1802"), Extra: one("k=-4"), Different: one("k=1800")}, {Missing: one("id=901"), Extra: one("id=-2"), Different: one("id=900")}}
	if result.Code != 1 || !reflect.DeepEqual(report.Tables, want) {
		t.Errorf("verify exited with %d and found %s", result.Code, result.Stdout)
	}
}
