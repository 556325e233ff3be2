package cluster

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"

	"walrock/internal/starsim/sqlerr"
	"walrock/internal/starsim/store"
	"walrock/internal/starsim/value"
)

// State is the state of a transaction, as get_load_state spells it.
type State string

// The states of a transaction.
const (
	Prepare   State = "PREPARE"
	Prepared  State = "PREPARED"
	Committed State = "COMMITTED"
	Visible   State = "VISIBLE"
	Aborted   State = "ABORTED"
)

// Txn is one load or one statement's write.
type Txn struct {
	ID          int
	Label       string
	Table       *Table
	State       State
	Reason      string // why it was aborted
	Stream      bool   // whether it came by Stream Load
	Timeout     time.Duration
	Began       time.Time
	Ended       time.Time
	Rows, Bytes int // of a Stream Load

	batch      *store.Batch  // from Prepare until visible; nil when rows are only counted
	published  chan struct{} // closed once visible
	data       *Data
	partitions map[string]bool
	expiry     *time.Timer
	withheld   bool
}

// Open reports whether the transaction may still commit.
func (t *Txn) Open() bool { return t.State == Prepare || t.State == Prepared }

// Commit records a committed Stream Load.
type Commit struct {
	Time             time.Time
	DB, Table, Label string
	Rows, Bytes      int
}

// LabelInUse refuses a label that an open or committed transaction holds.
type LabelInUse struct {
	Label string
	Open  bool // whether its holder is
}

func (e *LabelInUse) Error() string { return "Label [" + e.Label + "] has already been used." }

const labelPattern = `^[-\w]{1,128}$`

var labelFormat = regexp.MustCompile(labelPattern)

// Begin takes the label and opens a transaction that aborts by itself after timeout.
func (c *Cluster) Begin(t *Table, label string, timeout time.Duration) (*Txn, error) {
	if !labelFormat.MatchString(label) {
		return nil, sqlerr.Analysis("Label format error. regex: %s, label: %s", labelPattern, label)
	}
	if holder := t.DB.Labels[label]; holder != nil && holder.State != Aborted {
		return nil, &LabelInUse{label, holder.Open()}
	}
	c.lastTxn++
	txn := &Txn{ID: c.lastTxn, Label: label, Table: t, State: Prepare, Timeout: timeout, Began: time.Now(), published: make(chan struct{}), data: t.Data}
	txn.expiry = c.after(timeout, func() { c.Abort(txn, "timeout by txn manager") })
	t.DB.Labels[label] = txn
	return txn, nil
}

// Abort ends a transaction, if it is still open, and frees its label.
func (c *Cluster) Abort(t *Txn, reason string) {
	if t.Open() {
		t.Reason = reason
		c.end(t, Aborted)
	}
}

func (c *Cluster) end(t *Txn, state State) {
	t.State, t.Ended = state, time.Now()
	t.expiry.Stop()
	if state == Aborted {
		t.batch, t.data = nil, nil
	}
	c.advanceJob(t.Table)
}

// Prepare makes every check of a commit, so that the commit itself cannot fail. The transaction
// is aborted if a check fails.
func (c *Cluster) Prepare(t *Txn, batch *store.Batch, timeout time.Duration) error {
	if t.State != Prepare {
		return errors.New("fail to execute commit task: " + t.Reason)
	}
	if err := c.admit(t, batch); err != nil {
		c.Abort(t, err.Error())
		return err
	}
	t.State, t.batch = Prepared, batch
	t.expiry.Reset(timeout)
	return nil
}

func (c *Cluster) admit(t *Txn, batch *store.Batch) (err error) {
	if t.Stream && t.Rows == 0 {
		return errors.New("fail to execute commit task: No partitions have data available for loading. If you are sure there may be no data " +
			"to be loaded, you can use `ADMIN SET FRONTEND CONFIG ('empty_load_as_error' = 'false')` to ensure such load jobs can succeed")
	}
	if batch == nil {
		return nil
	}
	switch {
	case t.Stream && c.RepeatedKeys == RejectRepeats && batch.RepeatsKey():
		return fmt.Errorf("the StarRocks simulator was told to reject a load that repeats a key, as %s does", t.Label)
	case t.Stream && c.RepeatedKeys == DeletesWin:
		batch.MoveDeletesLast()
	}
	t.partitions, err = t.Table.partitionsOf(batch, t.data)
	return err
}

// Commit commits a prepared transaction. If withhold is set it stays invisible until Release,
// and so do the table's later ones, because versions are published in order.
func (c *Cluster) Commit(t *Txn, withhold bool) {
	t.withheld = withhold
	t.Table.unpublished = append(t.Table.unpublished, t)
	c.end(t, Committed)
	if t.Stream {
		c.Commits = append(c.Commits, Commit{t.Ended, t.Table.DB.Name, t.Table.Name, t.Label, t.Rows, t.Bytes})
	}
	c.publish(t.Table)
}

// Release lets a withheld transaction become visible.
func (c *Cluster) Release(t *Txn) {
	t.withheld = false
	c.publish(t.Table)
}

func (c *Cluster) publish(table *Table) {
	for len(table.unpublished) > 0 && !table.unpublished[0].withheld {
		t := table.unpublished[0]
		table.unpublished = table.unpublished[1:]
		if t.batch != nil {
			t.data.Apply(t.batch)
		}
		for _, name := range slices.Sorted(maps.Keys(t.partitions)) {
			if t.data.Partitions[name] == nil {
				t.data.Partitions[name] = c.newPartition()
			}
			t.data.Partitions[name].Version++
			t.data.Partitions[name].Changed = value.Now()
		}
		t.State, t.batch, t.data, t.partitions = Visible, nil, nil, nil
		close(t.published)
	}
	c.advanceJob(table)
}

// Overwrite empties the table for a prepared transaction, which alone writes to the new partitions.
func (c *Cluster) Overwrite(t *Txn) {
	c.Truncate(t.Table)
	t.data = t.Table.Data
}

// AwaitVisible waits for at most d and reports whether the transaction is visible. The caller
// must not hold the lock.
func (t *Txn) AwaitVisible(d time.Duration) bool {
	select {
	case <-t.published:
		return true
	default:
	}
	select {
	case <-t.published:
		return true
	case <-time.After(d):
		return false
	}
}

// Forget drops the record of every transaction in one of the given states. An open one can no
// longer commit.
func (c *Cluster) Forget(states ...State) {
	for _, db := range c.Databases {
		for label, t := range db.Labels {
			if slices.Contains(states, t.State) {
				delete(db.Labels, label)
				delete(db.Redirected, label)
				c.Abort(t, "transaction not found")
			}
		}
	}
}
