package e2e

import (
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
