package starrocks

import (
	"bytes"
	"net/http"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func counting(count *atomic.Int32, handler http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		count.Add(1)
		handler(w, r)
	}
}

func TestARedirectServesAFewSmallLoads(t *testing.T) {
	var redirects atomic.Int32
	client := open(t, Options{}, serve(t, counting(&redirects, redirectTo(serve(t, succeeds)))))
	for range 3 * loadsPerRedirect {
		must(t, client.Load(t.Context(), twoRows()))
		client.http.recent.until = time.Now().Add(time.Hour) // however slow this machine is
	}
	equal(t, redirects.Load(), 3)

	must(t, client.Load(t.Context(), twoRows()))
	client.http.recent.until = time.Now().Add(time.Hour)
	large := twoRows()
	large.Body = append(large.Body, bytes.Repeat([]byte(" "), smallLoad))
	must(t, client.Load(t.Context(), large))
	equal(t, redirects.Load(), 5)
}

func TestALoadThatFailedIsRedirectedAnew(t *testing.T) {
	var redirects atomic.Int32
	client := open(t, Options{}, serve(t, counting(&redirects, redirectTo(serve(t, afterBody(failed("Memory limit exceeded")))))))
	for range 3 {
		equal(t, client.Load(t.Context(), twoRows()) != nil, true)
		client.http.recent.until = time.Now().Add(time.Hour)
	}
	equal(t, redirects.Load(), 3)
}

func TestARedirectIsSoonForgotten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var recent recentBackend
		recent.note(endpoint{})
		_, before := recent.use()
		time.Sleep(redirectLife)
		if _, after := recent.use(); !before || after {
			t.Errorf("used at once: %t, and later: %t", before, after)
		}
	})
}

func TestAFrontEndIsAskedWhenARecentBackEndWillNotLoad(t *testing.T) {
	for name, refusal := range map[string]http.HandlerFunc{
		"refuses": failed("Service is shutting down, please retry later"),
		"hangs up": func(w http.ResponseWriter, _ *http.Request) {
			if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
				conn.Close()
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			var leaving atomic.Bool
			var refused atomic.Int32
			either := func(before, after http.HandlerFunc) http.HandlerFunc {
				return func(w http.ResponseWriter, r *http.Request) {
					map[bool]http.HandlerFunc{false: before, true: after}[leaving.Load()](w, r)
				}
			}
			first := serve(t, either(succeeds, counting(&refused, refusal)))
			client := open(t, Options{}, serve(t, either(redirectTo(first), redirectTo(serve(t, succeeds)))))
			must(t, client.Load(t.Context(), twoRows()))
			client.http.recent.until = time.Now().Add(time.Hour)
			leaving.Store(true)
			must(t, client.Load(t.Context(), twoRows()))
			equal(t, refused.Load() > 0, true)
		})
	}
}
