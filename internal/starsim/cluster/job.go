package cluster

import (
	"slices"

	"walrock/internal/starsim/store"
	"walrock/internal/starsim/value"
)

// Job is a change of a table's columns, as SHOW ALTER TABLE COLUMN lists it.
type Job struct {
	ID                int
	TableName         string // when the job began
	TableID           int
	Created, Finished string
	Watershed         int // the job waits for every transaction with a lower id; -1 while PENDING
	State, Message    string
	Immediate         bool
	target            *store.Schema
	due               bool // whether it has been PENDING for long enough
}

// StartJob changes the table's columns: at once, or else in the background.
func (c *Cluster) StartJob(t *Table, target *store.Schema, immediate bool) {
	job := &Job{ID: c.NewID(), TableName: t.Name, TableID: t.ID, Created: value.Now(), Watershed: -1, State: "PENDING", Immediate: immediate, target: target}
	t.DB.Jobs, t.Job = append(t.DB.Jobs, job), job
	if immediate {
		c.setWatershed(job)
		t.finishJob(job)
		return
	}
	c.after(c.JobDuration/2, func() {
		job.due = true
		c.advanceJob(t)
	})
}

// HoldJobs keeps background jobs PENDING, or lets them go on.
func (c *Cluster) HoldJobs(held bool) {
	c.jobsHeld = held
	for _, db := range c.Databases {
		for _, t := range db.Tables {
			c.advanceJob(t)
		}
	}
}

func (c *Cluster) setWatershed(job *Job) {
	c.lastTxn++
	job.Watershed = c.lastTxn
}

// advanceJob lets a waiting job run once the table's earlier transactions have ended.
func (c *Cluster) advanceJob(t *Table) {
	job := t.Job
	if job != nil && job.State == "PENDING" && job.due && !c.jobsHeld {
		job.State = "WAITING_TXN"
		c.setWatershed(job)
	}
	if job == nil || job.State != "WAITING_TXN" {
		return
	}
	for _, txn := range t.DB.Labels {
		if txn.Table == t && txn.ID < job.Watershed && !slices.Contains([]State{Visible, Aborted}, txn.State) {
			return
		}
	}
	job.State = "RUNNING"
	c.after(c.JobDuration/2, func() { t.finishJob(job) })
}

func (t *Table) finishJob(job *Job) {
	if t.Job == job {
		t.Data.Reshape(job.target)
		job.State, job.Finished, t.Job = "FINISHED", value.Now(), nil
	}
}

// CancelJob gives up the schema change in progress.
func (t *Table) CancelJob(reason string) {
	t.Job.State, t.Job.Message, t.Job.Finished = "CANCELLED", reason, value.Now()
	t.Job = nil
}
