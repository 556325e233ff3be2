package starrocks

import (
	"context"
	"maps"
	"net/http"
	"slices"

	"walrock/internal/change"
)

// BackendCount is how many back ends a cluster has. A shared-data cluster may have none.
type BackendCount struct{ Online, Total int }

// Backends counts the back ends. It needs no privilege.
func (c *Client) Backends(ctx context.Context) (BackendCount, error) {
	r, err := c.http.call(ctx, http.MethodGet, apiPath("health"))
	return BackendCount{r.OnlineBackends, r.TotalBackends}, c.explain("count the back ends", change.TableName{}, err)
}

// Backend is a node that loads are redirected to.
type Backend struct {
	Address string // host:port, as the front end gives it
	URL     string // where walrock goes for it, after any override
	Err     error  // nil if it answered there
}

// ProbeBackends finds the nodes that a table's loads are sent to, and tries each
// without beginning a load. The front end picks at random, so one may be missed.
// The list is empty if the load URL takes loads itself, as a proxy does. The table need not exist.
func (c *Client) ProbeBackends(ctx context.Context, table change.TableName) ([]Backend, error) {
	count, err := c.Backends(ctx)
	if err != nil {
		return nil, err
	}
	// A front end only logs the label. A back end refuses it, before a load begins.
	r := c.loadRequest(loadPath(table), c.loadHeaders+"label: not/a/load\r\n"+c.http.authorization, len("[]"))
	found := map[string]endpoint{}
	for tries := 8 * max(count.Online, 2); tries > 0 && (count.Online == 0 || len(found) < count.Online); tries-- {
		given, used, err := c.sampleBackend(ctx, r)
		if err != nil {
			return nil, c.explain("find the back ends for", table, err)
		}
		if given.address == "" {
			break
		}
		found[given.address] = used
	}
	var backends []Backend
	for _, address := range slices.Sorted(maps.Keys(found)) {
		_, a, err := c.http.ask(ctx, found[address], request{method: http.MethodGet, path: apiPath("health")})
		if err == nil && a.status >= http.StatusInternalServerError {
			err = a.refusal(false)
		}
		if err != nil {
			err = unreachableBackend(err)
		}
		backends = append(backends, Backend{address, found[address].String(), err})
	}
	return backends, nil
}

// sampleBackend asks where one load would go. It returns zero endpoints if that is nowhere else.
func (c *Client) sampleBackend(ctx context.Context, r request) (given, used endpoint, err error) {
	err = c.http.try(func(frontEnd endpoint) (bool, error) {
		w, a, err := c.http.ask(ctx, frontEnd, r)
		switch {
		case err != nil:
		case w != nil:
			w.discard()
		case a.redirects():
			given, used, err = c.http.redirection(a, true)
		case !refusedByBackend(a.reply()):
			err = loadFailure(a, false)
		}
		return true, err
	})
	return given, used, err
}

// refusedByBackend reports whether a back end got the probe. It looks for the table before it looks at the label.
func refusedByBackend(r reply) bool {
	s := recognise(r.Message)
	return r.Status == "Fail" && (s.fragment == badLabelFragment || s.class == Missing)
}
