package starrocks

import (
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"

	"walrock/internal/change"
	"walrock/internal/starsim"
)

func TestProbingBeginsNoLoad(t *testing.T) {
	c := simulate(t, starsim.Options{})
	c.onLoad(starsim.Arrived, func() starsim.LoadFault {
		t.Error("a load reached the back end")
		return starsim.LoadFault{}
	})
	backends, err := c.ProbeBackends(t.Context(), shop("absent"))
	must(t, err)
	equal(t, fmt.Sprint(backends), fmt.Sprint([]Backend{{c.sim.BEAddr(), "http://" + c.sim.BEAddr(), nil}}))
}

// A back end looks for the database and the table before it looks at the label.
func TestProbingAURLThatTakesLoadsItself(t *testing.T) {
	c := simulate(t, starsim.Options{})
	c.createT()
	to := func(address string) http.HandlerFunc {
		return httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address}).ServeHTTP
	}
	client := open(t, Options{}, serve(t, byMethod(to(c.sim.BEAddr()), to(c.sim.HTTPAddr()))))
	for _, table := range []change.TableName{shop("t"), shop("absent"), {Schema: "nodb", Name: "t"}} {
		backends, err := client.ProbeBackends(t.Context(), table)
		must(t, err)
		equal(t, len(backends), 0)
	}
}

func TestProbeBackends(t *testing.T) {
	alive := serve(t, byMethod(func(http.ResponseWriter, *http.Request) { t.Error("a load reached the back end") }, says(404, "Not Found")))
	nodes := []string{alive, alive, serveRaw(t, hangsUp)}
	var turn atomic.Int32
	frontEnd := serve(t, byMethod(
		func(w http.ResponseWriter, r *http.Request) { redirectTo(nodes[(turn.Add(1)-1)%3])(w, r) },
		says(200, `{"online_backend_num":2,"total_backend_num":2,"status":"OK"}`)))
	backends, err := open(t, Options{}, frontEnd).ProbeBackends(t.Context(), shop("t"))
	must(t, err)
	equal(t, len(backends), 2)
	for _, backend := range backends {
		equal(t, backend.Err == nil, backend.Address == alive)
	}

	denying := serve(t, byMethod(replays(t, "no privilege"), replays(t, "health")))
	_, err = open(t, Options{}, denying).ProbeBackends(t.Context(), shop("t"))
	failsAs(t, err, Denied, "GRANT INSERT")
}
