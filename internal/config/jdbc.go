package config

import (
	"cmp"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// defaultQueryPort is the MySQL driver's, which Flink would use, although StarRocks listens on 9030.
const defaultQueryPort = "3306"

var (
	jdbcURL = regexp.MustCompile(`(?is)^jdbc:(?:mysql|mariadb|starrocks)(?::(?:loadbalance|replication|failover|sequential))?://` +
		`([^/?]*)(?:/[^?@]*)?(?:\?(.*))?$`)
	hostProperty = regexp.MustCompile(`[(,]\s*(\w+)\s*=\s*([^(),]*)`)
	hostSublist  = regexp.MustCompile(`^\[([^\]]*[,.(][^\]]*)\]$`)
)

// readJDBCURL takes the hosts and the TLS settings. The URL may hold a password, so no message shows any of it.
func readJDBCURL(f *field) {
	parts := jdbcURL.FindStringSubmatch(f.text)
	if parts == nil {
		f.fail("must look like jdbc:mysql://fe1:9030 or jdbc:mysql://fe1:9030,fe2:9030/db?sslMode=REQUIRED")
		return
	}
	params := map[string]string{}
	for _, pair := range trimAll(strings.Split(parts[2], "&")) {
		name, escaped, _ := strings.Cut(pair, "=")
		if strings.Contains(name, "@") {
			f.fail("has a user or password with an unescaped ?; give them as `username` and `password`")
			return
		}
		value, err := url.QueryUnescape(escaped)
		if err != nil {
			value = escaped
		}
		params[strings.ToLower(name)] = value
	}
	hosts := parts[1]
	if at := strings.LastIndex(hosts, "@"); at >= 0 {
		if strings.Contains(hosts[:at], ",") {
			f.fail("has a user for each host, or a comma in a password; give them as `username` and `password`")
			return
		}
		hosts, params["user"] = hosts[at+1:], ""
	}
	for i, host := range splitOutsideBrackets(hostSublist.ReplaceAllString(hosts, "$1")) {
		address := jdbcAddress(host, params)
		if address == "" {
			f.fail("host %d must be host:port, such as fe1:9030", i+1)
		}
		f.Sink.QueryAddresses = append(f.Sink.QueryAddresses, address)
	}
	if len(f.Sink.QueryAddresses) == 0 {
		f.fail("names no host")
	}
	f.readJDBCParams(params)
}

// jdbcAddress reads host[:port], (host=h,port=p) or address=(host=h)(port=p). Other properties join params.
func jdbcAddress(text string, params map[string]string) string {
	if !strings.HasSuffix(text, ")") {
		return cmp.Or(parseAddress(text), parseAddress(text+":"+defaultQueryPort))
	}
	host, port := "", defaultQueryPort
	for _, property := range hostProperty.FindAllStringSubmatch(text, -1) {
		switch name, value := strings.ToLower(property[1]), strings.TrimSpace(property[2]); name {
		case "host":
			host = strings.Trim(value, "[]")
		case "port":
			port = value
		default:
			params[name] = value
		}
	}
	return joinAddress(host, port)
}

// jdbcSSLModes has MySQL's spellings in capitals, and MariaDB's.
var jdbcSSLModes = map[string]SSLMode{
	"DISABLED": SSLDisable, "PREFERRED": SSLPrefer, "REQUIRED": SSLRequire, "VERIFY_CA": SSLVerifyCA, "VERIFY_IDENTITY": SSLVerifyFull,
	"disable": SSLDisable, "trust": SSLRequire, "verify-ca": SSLVerifyCA, "verify-full": SSLVerifyFull,
}

func (f *field) readJDBCParams(params map[string]string) {
	// take reads a parameter as a field of its own, so that a message names it.
	take := func(name string) *field {
		param := *f
		param.at.Key += "?" + name
		param.text = params[strings.ToLower(name)]
		delete(params, strings.ToLower(name))
		return &param
	}
	flag := func(name string) (on, off bool) {
		param := take(name)
		if param.text == "" {
			return false, false
		}
		on = pickFrom(param, param.text, map[string]bool{"true": true, "yes": true, "false": false, "no": false})
		return on, !on
	}
	use, noTLS := flag("useSSL")
	require, _ := flag("requireSSL")
	verify, _ := flag("verifyServerCertificate")
	tls := &f.Sink.TLS
	switch mode := take("sslMode"); {
	case mode.text != "":
		tls.Mode = pickFrom(mode, mode.text, jdbcSSLModes)
	case noTLS:
		tls.Mode = SSLDisable
	case verify:
		tls.Mode = SSLVerifyCA
	case tls.RootCert != "":
		tls.Mode = SSLVerifyFull
	case use || require:
		tls.Mode = SSLRequire
	default:
		tls.Mode = SSLPrefer
	}
	if store := take("trustCertificateKeyStoreUrl"); store.text != "" && tls.RootCert == "" {
		store.refuse("walrock reads no Java key store; export the certificate as PEM and name it in walrock.ssl-root-cert")
	}
	if store := take("clientCertificateKeyStoreUrl"); store.text != "" {
		store.refuse("walrock logs in to StarRocks by password, with no client certificate")
	}
	f.ignoreOtherParams(params)
}

// ignoreOtherParams lets the driver's many parameters pass, except a near miss that would leave TLS off.
func (f *field) ignoreOtherParams(params map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(params)) {
		for _, meant := range []string{"useSSL", "requireSSL", "sslMode", "verifyServerCertificate"} {
			if len(name) <= len(meant)+1 && levenshtein.ComputeDistance(name, strings.ToLower(meant)) == 1 {
				f.report(f.at, meant, "has an unknown parameter")
			}
		}
	}
	if len(params) > 0 {
		f.ignore("only its hosts and TLS parameters count; the rest is for the Java driver")
	}
}
