package config

import (
	"net"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
)

var hostName = regexp.MustCompile(`^[\w.-]{1,253}$`)

func isHost(host string) bool {
	address, err := netip.ParseAddr(host)
	return hostName.MatchString(host) || err == nil && (address.Zone() == "" || hostName.MatchString(address.Zone()))
}

// joinAddress returns host:port, or "" if either is unsound.
func joinAddress(host, port string) string {
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil || number == 0 || !isHost(host) {
		return ""
	}
	return net.JoinHostPort(host, strconv.FormatUint(number, 10))
}

// parseAddress returns host:port in its usual spelling, or "" if text is something else.
func parseAddress(text string) string {
	host, port, err := net.SplitHostPort(strings.TrimSpace(text))
	if err != nil {
		return ""
	}
	return joinAddress(host, port)
}

func readLoadURLs(f *field) {
	// Flink splits on semicolons alone, but a comma can mean nothing else.
	entries := f.list(";,")
	for i, entry := range entries {
		scheme, rest, found := strings.Cut(entry, "://")
		if !found {
			scheme, rest = "http", entry
		}
		scheme = strings.ToLower(scheme)
		address := parseAddress(strings.TrimSuffix(rest, "/"))
		if address == "" || scheme != "http" && scheme != "https" {
			f.fail("entry %d must be host:port, such as fe1:8030 or https://fe1:8443, with no user or path", i+1)
		}
		f.Sink.LoadURLs = append(f.Sink.LoadURLs, scheme+"://"+address)
	}
	if len(entries) == 0 {
		f.fail("names no host")
	}
}

func readBackends(f *field) {
	if f.Sink.Backends.All = parseAddress(f.text); f.Sink.Backends.All != "" {
		return
	}
	pairs := map[string]string{}
	for i, entry := range f.list(";,") {
		from, to, _ := strings.Cut(entry, "=")
		from, to = strings.ToLower(parseAddress(from)), parseAddress(to)
		switch {
		case from == "" || to == "":
			f.fail("must be one host:port, or pairs such as be1:8040=127.0.0.1:18040 with commas between; entry %d is neither", i+1)
		case pairs[from] != "":
			f.fail("entry %d replaces the same back end as an earlier one", i+1)
		default:
			pairs[from] = to
		}
	}
	f.Sink.Backends.Pairs = pairs
}
