package starrocks

import (
	"cmp"
	"net"
	"net/url"
	"strings"
)

// An endpoint is an HTTP server.
type endpoint struct {
	address string // host:port
	secure  bool
}

func (e endpoint) String() string {
	if e.secure {
		return "https://" + e.address
	}
	return "http://" + e.address
}

// parseEndpoint reads a configured address. Its error does not quote the text, which may hold a password.
func parseEndpoint(what, text string) (endpoint, error) {
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.User != nil || strings.Trim(u.Path, "/") != "" || u.RawQuery != "" || !isHTTP(u) {
		return endpoint{}, failure(Invalid, "%s is not an address", what).withFix("write host:port, http://host:port or https://host:port")
	}
	return endpointOf(u), nil
}

func isHTTP(u *url.URL) bool {
	return (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}

func endpointOf(u *url.URL) endpoint {
	secure, port := u.Scheme == "https", "80"
	if secure {
		port = "443"
	}
	return endpoint{net.JoinHostPort(strings.ToLower(u.Hostname()), cmp.Or(u.Port(), port)), secure}
}
