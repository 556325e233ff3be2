package starrocks

import (
	"context"
	"net/http"
	"strings"

	"walrock/internal/change"
)

// State is how far the newest load with some label has come.
type State string

// The states.
const (
	// StateUnknown is of a load that never arrived, was lost in a failover, or committed and has been forgotten.
	StateUnknown   State = "UNKNOWN"
	StatePrepare   State = "PREPARE"
	StatePrepared  State = "PREPARED"
	StateCommitted State = "COMMITTED"
	StateVisible   State = "VISIBLE"
	StateAborted   State = "ABORTED"
)

// Open reports whether the load may yet commit or abort.
func (s State) Open() bool { return s == StatePrepare || s == StatePrepared }

// Committed reports whether the load is durable, visible or not.
func (s State) Committed() bool { return s == StateCommitted || s == StateVisible }

// LoadState asks the leader about a label.
func (c *Client) LoadState(ctx context.Context, database, label string) (State, error) {
	r, err := c.callOnLabel(ctx, http.MethodGet, apiPath(database, "get_load_state"), label)
	if s := r.State; err == nil && !s.Open() && !s.Committed() && s != StateAborted && s != StateUnknown {
		err = failure(Unknown, "StarRocks gave the state %q", s)
	}
	if err != nil {
		return "", c.explain("ask about the load "+label+" in", change.TableName{Schema: database}, err)
	}
	return r.State, nil
}

func (c *Client) callOnLabel(ctx context.Context, method, path, label string) (reply, error) {
	if err := checkLabel(label); err != nil {
		return reply{}, err
	}
	return c.http.call(ctx, method, path+"?label="+label)
}

// AwaitVisible waits, for up to the load timeout, until a load's rows can be
// read. The Outcome of its error is Refused for a load that aborted,
// LabelRunning or LabelFinished if time ran out, and otherwise InDoubt.
func (c *Client) AwaitVisible(ctx context.Context, database, label string) error {
	var state State
	_, err := poll(ctx, c.options.LoadTimeout, func() (done bool, err error) {
		state, err = c.LoadState(ctx, database, label)
		return !state.Open() && state != StateCommitted, err
	})
	switch {
	case err != nil || state == StateVisible:
	case state == StateCommitted:
		err = withOutcome(failure(SlowDown, "it is committed, but not visible after %s", c.options.LoadTimeout).withFix(fixNodes), LabelFinished)
	case state.Open():
		err = withOutcome(failure(Interrupted, "it is still open after %s", c.options.LoadTimeout), LabelRunning)
	case state == StateAborted:
		err = withOutcome(failure(Interrupted, "it was aborted"), Refused)
	default:
		err = failure(Interrupted, "StarRocks has forgotten the label")
	}
	return c.explain("wait for the load "+label+" in", change.TableName{Schema: database}, err)
}

// Cancel aborts a load if it is open, and returns its state afterwards: it may
// have committed first. The label is not barred, so a load that begins later can still commit.
func (c *Client) Cancel(ctx context.Context, table change.TableName, label string) (State, error) {
	_, err := c.callOnLabel(ctx, http.MethodPost, apiPath(table.Schema, table.Name, "_cancel"), label)
	if err != nil && !strings.Contains(asError(err).Cause, "transaction not found") {
		return "", c.explain("cancel the load "+label+" of", table, err)
	}
	return c.LoadState(ctx, table.Schema, label)
}

// OpenLoad is a load that has begun and not ended.
type OpenLoad struct {
	Label string
	Table change.TableName
}

// OpenLoads lists a database's open loads whose labels start with labelPrefix.
func (c *Client) OpenLoads(ctx context.Context, database, labelPrefix string) ([]OpenLoad, error) {
	var records []record
	err := checkIdentifier("database", database)
	if err == nil {
		records, err = c.sql.query(ctx, "SHOW STREAM LOAD FROM "+QuoteName(database)+" WHERE Label LIKE "+quoteText(labelPrefix+"%"))
	}
	var loads []OpenLoad
	for _, r := range records {
		if strings.HasPrefix(r.text("LABEL"), labelPrefix) { // to LIKE, _ is any character
			loads = append(loads, OpenLoad{r.text("LABEL"), change.TableName{Schema: database, Name: r.text("TABLENAME")}})
		}
	}
	return loads, c.explain("list the open loads of", change.TableName{Schema: database}, err)
}
