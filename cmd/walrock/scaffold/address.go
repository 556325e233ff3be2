package scaffold

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
)

// address is a server's, with the defaults filled in.
type address struct {
	User, Host, Port, Database string
	query                      url.Values
}

// Address is host:port.
func (a address) Address() string { return net.JoinHostPort(a.Host, a.Port) }

// parseAddress reads [scheme://][user@]host[:port][/database]. No error repeats the text, which may hold a password.
func parseAddress(text, server, port string, schemes ...string) (address, error) {
	if text = strings.TrimPrefix(strings.TrimSpace(text), "jdbc:"); !strings.Contains(text, "://") {
		text = schemes[0] + "://" + text
	}
	u, err := url.Parse(text)
	// A host of digits alone is a port that has lost its host.
	if err != nil || strings.Trim(u.Hostname(), "0123456789") == "" || u.Fragment != "" || strings.Contains(u.Path, "@") || !slices.Contains(schemes, u.Scheme) {
		return address{}, fmt.Errorf("the address of %s is not of the form %s://user@host:%s/database", server, schemes[0], port)
	}
	if _, given := u.User.Password(); given {
		return address{}, fmt.Errorf("leave the password out of the address of %s: the file takes it from the environment", server)
	}
	return address{cmp.Or(u.User.Username(), "walrock"), u.Hostname(), cmp.Or(u.Port(), port), strings.TrimPrefix(u.Path, "/"), u.Query()}, nil
}
