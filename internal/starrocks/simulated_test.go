package starrocks

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"walrock/internal/change"
	"walrock/internal/starsim"
)

// A cluster is a simulator with the database shop, and a client that has the tutorial's grants.
type cluster struct {
	*Client
	t    *testing.T
	sim  *starsim.Simulator
	root *Client
}

func simulate(t *testing.T, options starsim.Options) *cluster {
	t.Helper()
	sim, err := starsim.Start(options)
	must(t, err)
	t.Cleanup(sim.Close)
	c := &cluster{t: t, sim: sim}
	c.root, c.Client = c.connect(Options{User: "root"}), c.connect(Options{})
	c.admin("CREATE DATABASE shop",
		"CREATE USER flink_sink IDENTIFIED BY '"+password+"'",
		"GRANT CREATE TABLE ON DATABASE shop TO USER flink_sink",
		"GRANT SELECT, INSERT, UPDATE, DELETE, ALTER ON ALL TABLES IN DATABASE shop TO USER flink_sink")
	return c
}

func (c *cluster) connect(options Options) *Client {
	options.QueryAddresses = append(options.QueryAddresses, c.sim.QueryAddr())
	return open(c.t, options, c.sim.HTTPAddr())
}

func (c *cluster) admin(statements ...string) {
	c.t.Helper()
	for _, statement := range statements {
		must(c.t, c.root.sql.exec(c.t.Context(), statement))
	}
}

// create makes a table whose key is its first column.
func (c *cluster) create(name string, columns ...change.SinkColumn) *change.SinkTable {
	c.t.Helper()
	table, err := c.CreateTable(c.t.Context(), change.SinkTable{Name: shop(name), Columns: columns, Key: []string{columns[0].Name}}, change.Layout{Buckets: 1})
	must(c.t, err)
	return table
}

// createT makes the table that twoRows loads.
func (c *cluster) createT() *change.SinkTable {
	return c.create("t", column("id", "bigint"), column("v", "varchar(40)"))
}

func (c *cluster) fill(table *change.SinkTable, label string, rows ...string) {
	c.t.Helper()
	load := Load{Table: table.Name, Label: label, AllColumns: true, Rows: len(rows), Body: [][]byte{[]byte("[" + strings.Join(rows, ",") + "]")}}
	for _, column := range table.Columns {
		load.Columns = append(load.Columns, column.Name)
	}
	must(c.t, c.Load(c.t.Context(), load))
}

// rows prints a table's rows, sorted.
func (c *cluster) rows(name change.TableName, where Filter) string {
	c.t.Helper()
	table, err := c.existingTable(c.t.Context(), name)
	must(c.t, err)
	var lines []string
	must(c.t, c.Scan(c.t.Context(), name, table.Columns, where, func(row change.Row) error {
		var values []string
		for _, value := range row {
			if value == nil {
				value = []byte("NULL")
			}
			values = append(values, string(value))
		}
		lines = append(lines, strings.Join(values, "|"))
		return nil
	}))
	slices.Sort(lines)
	return strings.Join(lines, "; ")
}

func (c *cluster) shape(name change.TableName) string {
	c.t.Helper()
	table, err := c.existingTable(c.t.Context(), name)
	must(c.t, err)
	var columns []string
	for _, column := range table.Columns {
		columns = append(columns, fmt.Sprint(column.Name, " ", column.Type))
	}
	return strings.Join(columns, ", ")
}

// firstWords returns the first word of each statement that reaches the simulator during work.
func (c *cluster) firstWords(work func()) string {
	var mutex sync.Mutex
	var words []string
	c.sim.OnStatement(func(s starsim.Statement) starsim.StatementFault {
		mutex.Lock()
		defer mutex.Unlock()
		if !s.Executed {
			words = append(words, strings.Fields(s.SQL)[0])
		}
		return starsim.StatementFault{}
	})
	work()
	c.sim.OnStatement(nil)
	mutex.Lock()
	defer mutex.Unlock()
	return strings.Join(words, " ")
}

// onStatement applies a fault to statements that hold some text, before or after they run.
func (c *cluster) onStatement(text string, executed bool, fault starsim.StatementFault) {
	c.sim.OnStatement(func(s starsim.Statement) starsim.StatementFault {
		if s.Executed == executed && s.Err == nil && strings.Contains(s.SQL, text) {
			return fault
		}
		return starsim.StatementFault{}
	})
}

func (c *cluster) onLoad(stage starsim.Stage, act func() starsim.LoadFault) {
	c.sim.OnLoad(func(load starsim.Load) starsim.LoadFault {
		if load.Stage == stage {
			return act()
		}
		return starsim.LoadFault{}
	})
}
