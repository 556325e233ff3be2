package starrocks

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"slices"
)

const mostRedirects = 5

// follow is ask, through the front ends in turn and along their redirects.
func (p *httpPool) follow(ctx context.Context, r request) (w *wire, a answer, err error) {
	r.headers += p.authorization
	if w, a = p.askRecent(ctx, r); w != nil {
		return w, a, nil
	}
	err = p.try(func(to endpoint) (bool, error) {
		for hop := range mostRedirects + 1 {
			w, a, err = p.ask(ctx, to, r)
			switch {
			case err != nil && hop > 0 && r.forBackend:
				return true, unreachableBackend(err)
			case err != nil:
				return true, err
			case a.status >= http.StatusInternalServerError:
				return true, a.refusal(false)
			case !a.redirects():
				if hop > 0 && w != nil && r.anyBackend {
					p.recent.note(to)
				}
				return false, nil
			}
			if _, to, err = p.redirection(a, r.forBackend); err != nil {
				return false, err
			}
		}
		return false, failure(Unreachable, "still redirected after %d hops, last to %s", mostRedirects, to.address)
	})
	return w, a, err
}

// askRecent returns a connection if a recent back end will take the request's body.
func (p *httpPool) askRecent(ctx context.Context, r request) (w *wire, a answer) {
	if !r.anyBackend {
		return nil, a
	}
	if to, ok := p.recent.use(); ok {
		// Whatever is wrong shows again by way of a front end, and a head alone does nothing twice.
		w, a, _ = p.ask(ctx, to, r)
	}
	return w, a
}

func unreachableBackend(err error) error {
	e := asError(err)
	if e.Class == Unreachable {
		e.Fix = "the front end sends loads to that back end: make it reachable, or set the address to use in its place"
	}
	return e
}

func (a answer) redirects() bool {
	return a.status == http.StatusTemporaryRedirect || a.status == http.StatusPermanentRedirect
}

// authority drops a Location's path, which the front end damages, and the credentials that some releases put in it.
var authority = regexp.MustCompile(`^(https?://)(?:[^/]*@)?([^/?#]+)`)

// redirection is where an answer points, and where to go instead.
func (p *httpPool) redirection(a answer, toBackend bool) (given, used endpoint, err error) {
	var u *url.URL
	if match := authority.FindStringSubmatch(a.location); match != nil {
		u, _ = url.Parse(match[1] + match[2])
	}
	if u == nil || !isHTTP(u) {
		return given, used, failure(Unknown, "a redirect names no host")
	}
	given = endpointOf(u)
	if override, ok := p.overrides[given.address]; ok {
		return given, override, nil
	}
	if toBackend && p.anyBackend.address != "" {
		return given, p.anyBackend, nil
	}
	if secure := (endpoint{given.address, true}); slices.Contains(p.servers, secure) {
		return given, secure, nil
	}
	return given, given, nil
}
