package e2e

import (
	"testing"
	"time"

	"walrock/internal/starsim"
	"walrock/internal/testbed"
)

func TestHistoryOutlastsAChangeOfKey(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, testbed.Options{})
	bed.Configure("source: {debezium.skipped.operations: t}")
	bed.Exec("CREATE TABLE t (id int PRIMARY KEY, tenant int NOT NULL);\nINSERT INTO t VALUES (1, 1), (2, 2);")
	bed.Start()
	bed.Equal()
	bed.Exec("TRUNCATE t;\nINSERT INTO t VALUES (3, 3), (4, 4);")
	bed.State("public.t", testbed.Differs)
	bed.Exec("BEGIN;\nDELETE FROM t WHERE id = 3;\nALTER TABLE t DROP CONSTRAINT t_pkey, ADD PRIMARY KEY (tenant);\nCOMMIT;")
	bed.Logs("swapped in")
	bed.State("public.t", testbed.Live)
	bed.Equal()
	var old string
	if err := bed.SinkDB.QueryRow("SHOW TABLES LIKE '%swap%'").Scan(&old); err != nil {
		t.Fatal(err)
	}
	bed.SinkReturns("SELECT id FROM `"+old+"` WHERE id < 3 ORDER BY id", "1", "2")
}

// PostgreSQL sends a Relation again for many reasons, such as each piece of a backlog that is read by SQL.
func TestHistoryLacksRowsDeletedLongBeforeADrop(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, testbed.Options{Simulator: &starsim.Options{}})
	if leftOut(t, t.Name(), 11) {
		return
	}
	bed.Configure("pipeline: {walrock.memory: 32MiB}")
	bed.Exec(`CREATE TABLE t (id int PRIMARY KEY, body text) PARTITION BY RANGE (id);
		CREATE TABLE kept PARTITION OF t FOR VALUES FROM (1) TO (2); CREATE TABLE dropped PARTITION OF t FOR VALUES FROM (2) TO (9);
		INSERT INTO t VALUES (1), (2), (3);`)
	bed.Start()
	bed.Equal()
	bed.Stop()
	bulkyChanges(bed, "t", 12) // more than one batch
	bed.Exec("DELETE FROM t WHERE id = 2;")

	held := bed.HoldLoad(starsim.BeforeCommit, loadOfTable("t"))
	bed.Start()
	held.Await()
	bed.Exec("DROP TABLE dropped;")
	time.Sleep(4 * chanceToErr) // to read the catalog
	held.Release()
	bed.Logs("its rows stay in the sink")
	bed.SinkReturns("SELECT id FROM t ORDER BY id", "1", "3")
}
