// Package testbed drives the walrock binary as a user would, between a real PostgreSQL and a StarRocks that is
// simulated unless WALROCK_STARROCKS names a real one. Both accounts have the tutorial's grants and no more.
//
//	func TestMain(m *testing.M) { testbed.Main(m) }
//
//	func TestUpdate(t *testing.T) {
//		t.Parallel()
//		bed := testbed.New(t, testbed.Options{})
//		bed.Exec("CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t VALUES (1, 1);")
//		bed.Start()
//		bed.Exec("UPDATE t SET n = 2;")
//		bed.Equal()
//	}
//
// A [Bed] belongs to a test and fails it on any error, so call its methods from the test's goroutine. Beneath it is a
// [Site], which returns errors and also serves the demo and the benchmark.
package testbed
