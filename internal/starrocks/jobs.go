package starrocks

import (
	"context"

	"walrock/internal/change"
)

// An alterJob is StarRocks' record of a column change. A table that never had one has the zero job.
type alterJob struct{ id, state, message string }

func (j alterJob) ended() bool { return j.id == "" || j.state == "FINISHED" || j.state == "CANCELLED" }

func (c *Client) newestJob(ctx context.Context, name change.TableName) (alterJob, error) {
	records, err := c.queryTable(ctx, name, "SHOW ALTER TABLE COLUMN FROM "+QuoteName(name.Schema)+
		" WHERE TableName = "+quoteText(name.Name)+" ORDER BY JobId DESC LIMIT 1")
	if err != nil || len(records) == 0 {
		return alterJob{}, err
	}
	return alterJob{records[0].text("JOBID"), records[0].text("STATE"), records[0].text("MSG")}, nil
}

// awaitJob returns when no column change is running on the table, however the
// last one ended. After the schema-change timeout it fails as Busy.
func (c *Client) awaitJob(ctx context.Context, name change.TableName) (job alterJob, err error) {
	ended, err := poll(ctx, c.options.SchemaChangeTimeout, func() (bool, error) {
		job, err = c.newestJob(ctx, name)
		return err == nil && job.ended(), err
	})
	if err == nil && !ended {
		err = &Error{
			Class: Busy, overdue: true,
			Cause: "schema change " + job.id + " is still " + job.state + " after " + c.options.SchemaChangeTimeout.String(),
			Fix:   "wait, or run CANCEL ALTER TABLE COLUMN FROM " + quoteTable(name),
		}
	}
	return job, err
}

// whenIdle runs step when no job is running on the table, and again if one got in first.
func (c *Client) whenIdle(ctx context.Context, name change.TableName, step func() error) error {
	var last error
	_, err := poll(ctx, c.options.SchemaChangeTimeout, func() (bool, error) {
		if _, err := c.awaitJob(ctx, name); err != nil {
			return false, err
		}
		last = step()
		return last == nil || ClassOf(last) != Busy || asError(last).overdue, nil
	})
	if err != nil {
		return err
	}
	return last
}

// alter runs one clause and waits for its job, if it makes one. StarRocks' OK does not say whether it did.
func (c *Client) alter(ctx context.Context, name change.TableName, clause string) error {
	before, err := c.newestJob(ctx, name)
	if err != nil {
		return err
	}
	if err := c.sql.exec(ctx, "ALTER TABLE "+quoteTable(name)+" "+clause); err != nil {
		return err
	}
	job, err := c.awaitJob(ctx, name)
	if err == nil && job.id != before.id && job.state == "CANCELLED" {
		e := serverError(job.message, true)
		e.Cause = "StarRocks cancelled schema change " + job.id + ": " + e.Cause
		return e.withFix("see SHOW ALTER TABLE COLUMN FROM %s", QuoteName(name.Schema))
	}
	return err
}
