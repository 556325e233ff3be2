package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand"
	"reflect"
	"sync"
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
	bed.Sink.Simulator.OnLoad(func(load starsim.Load) (fault starsim.LoadFault) {
		if load.Stage == starsim.BeforeCommit && load.Table != "_walrock_state" {
			fault.Delay = 400 * time.Millisecond
		}
		return fault
	})

	writing, stop := context.WithCancel(t.Context())
	var writer sync.WaitGroup
	defer writer.Wait()
	defer stop()
	conn, random, started := bed.Session("writer"), rand.New(rand.NewSource(1)), make(chan struct{})
	writer.Go(func() {
		for i := 0; writing.Err() == nil; i++ {
			if i == 100 {
				close(started)
			}
			statement := []string{
				fmt.Sprintf("UPDATE %%s SET n = n + 1 WHERE id = %d", 1+random.Intn(3)),
				fmt.Sprintf("UPDATE %%s SET n = 1 - n WHERE id = %d", 10+random.Intn(10)),
				fmt.Sprintf("UPDATE %%s SET n = n + 1, pad = repeat('y', %d) WHERE id = %d", random.Intn(1500), 100+random.Intn(700)),
				fmt.Sprintf("INSERT INTO %%s VALUES (%d, 0) ON CONFLICT DO NOTHING", 2000+random.Intn(40)),
				fmt.Sprintf("DELETE FROM %%s WHERE id = %d", 2000+random.Intn(40)),
			}[random.Intn(5)]
			if _, err := conn.Exec(t.Context(), fmt.Sprintf(statement, tables[i%2])); err != nil {
				t.Error(err)
			}
			time.Sleep(2 * time.Millisecond)
		}
	})
	<-started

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
