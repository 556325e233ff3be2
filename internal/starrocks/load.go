package starrocks

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode"

	"walrock/internal/change"
)

// opColumn is 0 in a row to upsert and 1 in a row to delete.
const opColumn = "__op"

// longestHeaders leaves room under the front end's 32 KiB for Host, Content-Length and a proxy's additions.
const longestHeaders = 32<<10 - 1024

// Load is one Stream Load. It may hold each key only once.
type Load struct {
	Table change.TableName
	Label string
	// Columns are the rows' JSON keys, without __op. StarRocks silently ignores
	// one that the table lacks.
	Columns []string
	// AllColumns says that Columns are all of the table's, in its own spelling.
	// Then they need not be sent when they are too many or too odd for a header.
	AllColumns bool
	// Body is the pieces of one JSON array. It is not changed, and not read after Load returns.
	Body [][]byte
	// Rows is the number of elements in the array, deletes included.
	Rows int
	// Proceed, if set, is asked once StarRocks says that the label is taken, just before
	// the body is sent. If it fails so does the load, with an error that wraps its own.
	// Such a load can never commit once it has been cancelled, whatever holds it up.
	Proceed func() error
	// Sent, if set, is called once all of the body has gone out, and before the answer is awaited. Body is not read after that.
	Sent func()
}

func (l Load) proceed() error {
	if err := l.Proceed(); err != nil {
		return &Error{Class: Interrupted, Cause: err.Error(), err: err}
	}
	return nil
}

// Load makes one attempt at a load. It returns nil only if all of the rows are
// committed and visible, and otherwise an [*Error] with an [Outcome].
func (c *Client) Load(ctx context.Context, load Load) error {
	headers, err := c.headersFor(load)
	if err != nil {
		return c.explain("load", load.Table, withOutcome(err, Refused))
	}
	pieces, free, err := c.options.Compression.compress(load.Body)
	defer free()
	sent := load.Sent
	load.Body, load.Sent = pieces, func() {
		if free(); sent != nil {
			sent()
		}
	}
	switch {
	case err != nil:
		err = withOutcome(err, Refused)
	case load.Proceed != nil:
		err = c.loadGuarded(ctx, load, headers)
	default:
		err = c.loadAtOnce(ctx, load, headers, func() error { return nil })
	}
	if err != nil {
		c.http.recent.forget() // the next try may fare better on another node
	}
	return c.explain("load", load.Table, err)
}

// loadAtOnce is a plain Stream Load: one request begins it, carries its rows and commits it.
func (c *Client) loadAtOnce(ctx context.Context, load Load, headers string, proceed func() error) error {
	length := size(load.Body)
	r := c.loadRequest(loadPath(load.Table), headers, length)
	r.anyBackend = length <= smallLoad
	a, sent, err := c.send(ctx, r, load, proceed)
	switch {
	case err == nil:
		return c.judge(ctx, load, a, sent)
	case !sent:
		return withOutcome(err, Refused)
	}
	return err
}

func size(pieces [][]byte) (n int) {
	for _, piece := range pieces {
		n += len(piece)
	}
	return n
}

func loadPath(table change.TableName) string {
	return apiPath(table.Schema, table.Name, "_stream_load")
}

// loadRequest gives a length, without which a back end would not notice a body cut short.
func (c *Client) loadRequest(path, headers string, length int) request {
	return request{
		method:     http.MethodPut,
		path:       path,
		headers:    headers + "Expect: 100-continue\r\nContent-Length: " + strconv.Itoa(length) + "\r\n",
		hasBody:    true,
		forBackend: true,
		patience:   c.options.ContinueTimeout,
	}
}

// commitPatience outlasts the load's own timeout, until which a back end may wait for visibility.
func (c *Client) commitPatience() time.Duration {
	return c.options.LoadTimeout + c.options.RequestTimeout
}

func (c *Client) headersFor(load Load) (string, error) {
	if err := checkTable(load.Table); err != nil {
		return "", err
	}
	if err := checkLabel(load.Label); err != nil {
		return "", err
	}
	if load.Rows <= 0 || size(load.Body) == 0 || len(load.Columns) == 0 {
		return "", failure(Invalid, "a load needs rows and columns")
	}
	headers := c.loadHeaders + "label: " + load.Label + "\r\n"
	var columns strings.Builder
	for _, name := range load.Columns {
		if err := checkIdentifier("column", name); err != nil {
			return "", err
		}
		columns.WriteString(QuoteName(name) + ",")
	}
	names := columns.String() + QuoteName(opColumn)
	tooLong := len(headers)+len(c.http.authorization)+len(names) > longestHeaders
	unprintable := strings.ContainsFunc(names, unicode.IsControl)
	// They are sent where they can be, so that a column added by hand gets its default and not NULL.
	switch {
	case load.AllColumns && (tooLong || unprintable || !isASCII(names)):
		return headers, nil
	case tooLong:
		return "", failure(Invalid, "the names of %d columns do not fit in StarRocks' 32 KiB of headers", len(load.Columns)).withFix(fixAllColumns)
	case unprintable:
		return "", failure(Invalid, "a column's name has a control character, which cannot go in a header").withFix(fixAllColumns)
	}
	return headers + "columns: " + names + "\r\n", nil
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

const fixAllColumns = "rename columns, or give the table exactly the columns that are loaded"

// send runs the exchange. sent reports whether any of the body may have gone out.
func (c *Client) send(ctx context.Context, r request, load Load, proceed func() error) (a answer, sent bool, err error) {
	w, a, err := c.http.follow(ctx, r)
	if err != nil || w == nil {
		return a, false, err
	}
	if err := proceed(); err != nil {
		w.discard()
		return a, false, err
	}
	if err := w.write(load.Body, c.options.RequestTimeout); err != nil {
		defer w.discard()
		if a, unanswered := w.read(100*time.Millisecond, false); unanswered == nil { // it may have said why it hung up
			return a, true, nil
		}
		return a, true, networkError(ctx, w.address, err)
	}
	load.Sent()
	if a, err = w.read(c.commitPatience(), false); err != nil {
		w.discard()
		return a, true, networkError(ctx, w.address, err)
	}
	c.http.release(w, a)
	return a, true, nil
}

// judge turns a load's final answer into its result.
func (c *Client) judge(ctx context.Context, load Load, a answer, sent bool) error {
	r := a.reply()
	unpublished := r.Status == "Publish Timeout"
	switch {
	case a.status == http.StatusOK && r.Status == "Label Already Exists":
		return c.labelTaken(ctx, load, r.ExistingJobStatus, Refused)
	case a.status != http.StatusOK || r.Status != "Success" && !unpublished:
		return loadFailure(a, sent)
	case !sent:
		return otherLoad()
	}
	if err := checkCommitted(load, r); err != nil || !unpublished {
		return err
	}
	if err := c.AwaitVisible(ctx, load.Table.Schema, load.Label); err != nil {
		return withOutcome(err, LabelFinished)
	}
	return nil
}

// checkCommitted compares what StarRocks says that it committed with what was sent.
func checkCommitted(load Load, r reply) error {
	switch {
	case r.Label != load.Label:
		return otherLoad()
	case r.NumberLoadedRows != load.Rows || r.NumberFilteredRows != 0:
		return withOutcome(failure(Rejected, "StarRocks committed %d of %d rows and filtered out %d",
			r.NumberLoadedRows, load.Rows, r.NumberFilteredRows), Miscounted)
	}
	return nil
}

func otherLoad() error { return failure(Unknown, "StarRocks reported the success of some other load") }

func loadFailure(a answer, sent bool) error {
	r, e := a.reply(), a.refusal(sent)
	// A Fail can also be a commit whose answer was lost, so only known causes count as rolled back.
	if !sent || r.Status == "Fail" && recognise(r.Message).undone {
		e.Outcome = Refused
	}
	if strings.Contains(r.Message, "Please ask the admin") { // the front end does not say which privilege
		e.privilege, e.Cause = "INSERT", "access denied: the INSERT privilege is missing"
	}
	return e
}

// labelTaken is the error for a label in use. Its outcome is ifEnded when that load has been aborted since.
func (c *Client) labelTaken(ctx context.Context, load Load, status string, ifEnded Outcome) error {
	state := map[string]State{"FINISHED": StateCommitted, "RUNNING": StatePrepare}[status]
	if state == "" {
		var err error
		if state, err = c.LoadState(ctx, load.Table.Schema, load.Label); err != nil {
			return err
		}
	}
	switch {
	case state.Committed():
		return withOutcome(failure(Interrupted, "a load labelled %s has committed already", load.Label), LabelFinished)
	case state.Open():
		return withOutcome(failure(Interrupted, "a load labelled %s is still open", load.Label), LabelRunning)
	}
	return withOutcome(failure(Interrupted, "the label %s was taken a moment ago", load.Label), ifEnded)
}
