package starrocks

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"
	"unicode"

	"walrock/internal/change"
)

// A proxy may answer 100 Continue itself and keep the request. If it delivers that after
// StarRocks has forgotten the label, nothing bars it. So a guarded load sends its rows
// only into a transaction that StarRocks has opened, which a cancel ends for good.

const (
	// labelWait is how long a proxy that does not buffer may take to pass a request's head on.
	labelWait = 300 * time.Millisecond
	// stepsPeriod is how long loads go in steps before one request is tried again.
	stepsPeriod = 10 * time.Minute
)

var errLabelNotTaken = errors.New("StarRocks has not taken the label, as when a proxy buffers the request")

// loadGuarded loads in one request if that opens the transaction before the body, and otherwise in steps.
func (c *Client) loadGuarded(ctx context.Context, load Load, headers string) error {
	nameable := fitsHeaders(load.Table)
	since := c.inStepsSince.Load()
	if since == nil || time.Since(*since) > stepsPeriod || !nameable {
		err := c.loadAtOnce(ctx, load, headers, func() error { return c.proceedIfOpen(ctx, load) })
		if !errors.Is(err, errLabelNotTaken) {
			return err
		}
		if !nameable {
			return asError(err).withFix("have the proxy pass requests through, or route the table to a database with an ASCII name and a name without control characters or outer spaces")
		}
		c.inStepsSince.Store(new(time.Now()))
	}
	err := c.loadInSteps(ctx, load, headers)
	if err != nil {
		c.inStepsSince.Store(nil) // the proxy may only have been slow, and may spread steps over back ends
	}
	return err
}

func (c *Client) proceedIfOpen(ctx context.Context, load Load) error {
	open, err := poll(ctx, labelWait, func() (bool, error) {
		state, err := c.LoadState(ctx, load.Table.Schema, load.Label)
		return state == StatePrepare, err
	})
	switch {
	case err != nil:
		return err
	case !open:
		return errLabelNotTaken
	}
	return load.proceed()
}

// fitsHeaders reports whether the steps can name a table. The front end reads the database's header as Latin-1.
func fitsHeaders(table change.TableName) bool {
	mangled := func(name string) bool {
		return strings.ContainsFunc(name, unicode.IsControl) || strings.Trim(name, " ") != name
	}
	return isASCII(table.Schema) && !mangled(table.Schema) && !mangled(table.Name)
}

// loadInSteps uses StarRocks' transaction interface. Once begun it fails only as InDoubt: a
// request that is held up would join any later transaction with the same label.
func (c *Client) loadInSteps(ctx context.Context, load Load, headers string) error {
	headers = "db: " + load.Table.Schema + "\r\ntable: " + load.Table.Name + "\r\n" + headers
	step := func(name string, patience time.Duration) (answer, error) {
		_, a, err := c.http.follow(ctx, request{
			method: http.MethodPost, path: apiPath("transaction", name), headers: headers + noBody, forBackend: true, patience: patience,
		})
		return a, err
	}

	switch a, err := step("begin", c.options.ContinueTimeout); {
	case err != nil:
		return withOutcome(err, Refused)
	case a.reply().Status == "LABEL_ALREADY_EXISTS":
		// A back end keeps the label of a cancelled transaction until that times out.
		return c.labelTaken(ctx, load, a.reply().ExistingJobStatus, LabelRunning)
	case !a.ok():
		return loadFailure(a, false)
	}

	a, sent, err := c.send(ctx, c.loadRequest(apiPath("transaction", "load"), headers, size(load.Body)), load, load.proceed)
	if err == nil && (!sent || !a.ok()) {
		err = loadFailure(a, sent)
	}
	if err != nil {
		_, _ = step("rollback", c.options.ConnectTimeout) // only to free the back end's memory sooner
		return withOutcome(err, InDoubt)
	}

	switch a, err = step("commit", c.commitPatience()); {
	case err != nil:
		return err
	case !a.ok():
		return withOutcome(loadFailure(a, true), InDoubt)
	case strings.Contains(a.reply().Message, "already committed"):
		return failure(Interrupted, "the answer to the commit was lost")
	}
	return checkCommitted(load, a.reply())
}
