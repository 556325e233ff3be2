package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"walrock/internal/change"
	"walrock/internal/starrocks"
	"walrock/internal/testbed"
)

// The conformance tests state what walrock takes for granted and StarRocks' manual does not promise. They use the
// product's client, under the tutorial's grants. Only a run with WALROCK_STARROCKS says anything about StarRocks.

// specimen is a sink table with an id and the columns under test.
type specimen struct {
	*testing.T
	bed    *testbed.Bed
	client *starrocks.Client
	name   change.TableName
	loads  int
}

func newSpecimen(t *testing.T, bed *testbed.Bed, name, columns, key string) *specimen {
	client, err := starrocks.Open(starrocks.Options{QueryAddresses: []string{bed.QueryAddr}, LoadURLs: []string{bed.LoadAddr},
		User: bed.SinkUser, Password: testbed.Passwords[1]})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close() })
	s := &specimen{T: t, bed: bed, client: client, name: change.TableName{Schema: bed.SinkDatabase, Name: name}}
	s.exec(fmt.Sprintf("CREATE TABLE `%s` (%s) PRIMARY KEY (%s) DISTRIBUTED BY HASH (%[3]s) BUCKETS 1 PROPERTIES ('replication_num' = '1')", name, columns, key))
	return s
}

func (s *specimen) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *specimen) exec(statement string) {
	s.Helper()
	_, err := s.bed.SinkDB.ExecContext(s.Context(), statement)
	s.must(err)
}

func (s *specimen) shape() *change.SinkTable {
	s.Helper()
	table, err := s.client.Table(s.Context(), s.name)
	if s.must(err); table == nil {
		s.Fatalf("%s is not in the catalog", s.name)
	}
	return table
}

// prepare makes a load of all columns under a new label.
func (s *specimen) prepare(rows ...string) starrocks.Load {
	s.Helper()
	s.loads++
	load := starrocks.Load{Table: s.name, Label: fmt.Sprintf("conformance-%d-%d", s.shape().ID, s.loads),
		Body: [][]byte{[]byte("[" + strings.Join(rows, ",") + "]")}, Rows: len(rows)}
	for _, column := range s.shape().Columns {
		load.Columns = append(load.Columns, column.Name)
	}
	return load
}

// load fails the test unless StarRocks counts each row as loaded.
func (s *specimen) load(rows ...string) {
	s.Helper()
	s.must(s.client.Load(s.Context(), s.prepare(rows...)))
}

// holds reads the table once, without waiting: what a load has reported must be visible.
func (s *specimen) holds(want ...string) {
	s.Helper()
	var got []string
	s.must(s.client.Scan(s.Context(), s.name, s.shape().Columns, starrocks.Filter{}, func(row change.Row) error {
		got = append(got, testbed.Line(row))
		return nil
	}))
	if slices.Sort(got); !slices.Equal(got, want) {
		s.Errorf("%s holds\n%s\nand walrock expects\n%s", s.name, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
