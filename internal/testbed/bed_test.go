package testbed

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"walrock/internal/testbed/compare"
	"walrock/internal/testbed/proc"
)

func TestComparisonFindsEachKindOfDifference(t *testing.T) {
	b := New(t, Options{})
	b.Exec("CREATE TABLE t (id int PRIMARY KEY, note text); INSERT INTO t VALUES (1, ''), (2, NULL);")
	b.ExecSink(`CREATE TABLE t (id INT NOT NULL, note VARCHAR(9), kept INT) PRIMARY KEY (id) DISTRIBUTED BY HASH (id) PROPERTIES ("replication_num" = "1");`)
	for _, step := range []struct{ change, report string }{
		{"INSERT INTO t VALUES (1, '', 7)", `only in source: id="2" note=NULL`},
		{"INSERT INTO t VALUES (2, '', 7)", `only in sink  : id="2" note=""`},
		{"INSERT INTO t VALUES (2, NULL, 7)", "<nil>"},
		{"INSERT INTO t VALUES (3, 'x', 7)", `only in sink  : id="3" note="x"`},
	} {
		b.ExecSink(step.change)
		_, err := compare.Equal(t.Context(), b.Session("main"), b.Sink.Admin, compare.Pair{Query: "TABLE t", Database: b.SinkDatabase, Table: "t"})
		if !strings.Contains(fmt.Sprint(err), step.report) {
			t.Errorf("after %s: %v", step.change, err)
		}
	}
}

func TestSourceAccountCanOnlyRead(t *testing.T) {
	b := New(t, Options{})
	b.Exec("CREATE TABLE t (id int PRIMARY KEY); CREATE TABLE keyless (id int);")
	b.Prepare()
	b.SourceReturns("SELECT tablename FROM pg_publication_tables", "t")
	conn, err := pgx.Connect(t.Context(), b.Expand("postgres://${user}:source-secret@"+b.SourceAddr+"/${db}"))
	b.Must(err)
	defer conn.Close(t.Context())
	b.Must(ExecScript(t.Context(), conn, "TABLE t"))
	for _, statement := range []string{"DELETE FROM t", "CREATE PUBLICATION p", "ALTER PUBLICATION flink_pub DROP TABLE t"} {
		if err := ExecScript(t.Context(), conn, statement); !strings.Contains(fmt.Sprint(err), "42501") {
			t.Errorf("%s: %v", statement, err)
		}
	}
}

func TestAwaitGivesUp(t *testing.T) {
	never := errors.New("never")
	check := func(context.Context) error { return never }
	if err := Await(t.Context(), 50*time.Millisecond, nil, check); !errors.Is(err, never) {
		t.Errorf("at the limit: %v", err)
	}
	p, err := proc.Start("sh", "-c", "exit 3")
	if err != nil {
		t.Fatal(err)
	}
	if err := Await(t.Context(), time.Hour, p, check); !strings.Contains(fmt.Sprint(err), "exited with 3: never") {
		t.Errorf("after an exit: %v", err)
	}
}
