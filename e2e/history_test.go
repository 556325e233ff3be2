package e2e

import (
	"context"
	"fmt"
	"testing"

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

func TestATableThatIsDescribedAnewAllTheTimeStillFlows(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, testbed.Options{})
	bed.Exec("CREATE TABLE t (id int PRIMARY KEY);")
	bed.Start()
	bed.Equal()
	// Each ANALYZE makes PostgreSQL send the Relation again. The writes end only once rows have arrived.
	conn, ended := bed.Session("writer"), make(chan error, 1)
	writing, stop := context.WithCancel(t.Context())
	go func() {
		var err error
		for id := 1; err == nil && writing.Err() == nil; id++ {
			_, err = conn.Exec(context.Background(), fmt.Sprintf("INSERT INTO t VALUES (%d); ANALYZE t; SELECT pg_sleep(0.002)", id))
		}
		ended <- err
	}()
	bed.SinkReturns("SELECT count(*) > 300 FROM t", "1")
	if stop(); <-ended != nil {
		t.Fatal("the writer failed")
	}
	bed.Equal()
}
