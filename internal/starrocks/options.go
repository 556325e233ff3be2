package starrocks

import (
	"cmp"
	"crypto/tls"
	"encoding/base64"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Options says where StarRocks is and how to talk to it. A zero timeout is its default.
type Options struct {
	// QueryAddresses are front ends' query ports, as host:port. They are tried in turn.
	QueryAddresses []string
	// LoadURLs are front ends' HTTP ports, as host:port, http://host:port or
	// https://host:port. They are tried in turn.
	LoadURLs []string

	User     string
	Password string

	// TLS, if set, encrypts SQL.
	TLS *tls.Config
	// TLSPreferred lets SQL go unencrypted to a front end that offers no TLS.
	TLSPreferred bool
	// LoadTLS is for https URLs. If it is nil they use TLS, unless that skips
	// verification, and otherwise the system's certificate authorities.
	LoadTLS *tls.Config

	// BackendAddress, if set, is used in place of any address that a load is redirected to.
	BackendAddress string
	// BackendAddresses replaces single addresses, and wins over BackendAddress. A
	// key is the host:port that StarRocks gives; a value has the form of a load URL.
	BackendAddresses map[string]string

	Compression Compression
	// LoadHeaders go with every load. Those that would change what a load means are refused.
	LoadHeaders map[string]string

	ConnectTimeout      time.Duration // to connect and log in to one address; 10 s
	RequestTimeout      time.Duration // for a statement, or one step of an HTTP exchange; 1 min
	ContinueTimeout     time.Duration // for the answer to a load's headers; the request timeout
	LoadTimeout         time.Duration // after which StarRocks aborts a load; 10 min
	SchemaChangeTimeout time.Duration // to wait for an ALTER; 30 min
}

// longestTimeout is the most that StarRocks allows a load or a query.
const longestTimeout = 259200 * time.Second

func (o *Options) fillDefaults() {
	o.ConnectTimeout = cmp.Or(o.ConnectTimeout, 10*time.Second)
	o.RequestTimeout = cmp.Or(o.RequestTimeout, time.Minute)
	o.ContinueTimeout = cmp.Or(o.ContinueTimeout, o.RequestTimeout)
	o.LoadTimeout = cmp.Or(o.LoadTimeout, 10*time.Minute)
	o.SchemaChangeTimeout = cmp.Or(o.SchemaChangeTimeout, 30*time.Minute)
	o.Compression = cmp.Or(o.Compression, NoCompression)
	if o.LoadTLS == nil && o.TLS != nil && !o.TLS.InsecureSkipVerify {
		o.LoadTLS = o.TLS
	}
}

func (o *Options) validate() error {
	switch {
	case len(o.QueryAddresses) == 0 || len(o.LoadURLs) == 0:
		return failure(Invalid, "StarRocks needs a query address and a load URL")
	case min(o.ConnectTimeout, o.RequestTimeout, o.ContinueTimeout, o.LoadTimeout, o.SchemaChangeTimeout) < 0:
		return failure(Invalid, "a StarRocks timeout is negative")
	case o.LoadTimeout > longestTimeout:
		return failure(Invalid, "the load timeout is %s", o.LoadTimeout).withFix("use %s or less", longestTimeout)
	case o.Compression != NoCompression && encoders[o.Compression] == nil:
		return failure(Invalid, "unknown compression %q", o.Compression).withFix("use none, lz4_frame, zstd or gzip")
	}
	return nil
}

// ownHeaders decide which rows a load writes, or frame the request.
var ownHeaders = []string{
	"label", "columns", "format", "strip_outer_array", "strict_mode", "max_filter_ratio", "timeout",
	"compression", "partial_update", "partial_update_mode", "merge_condition", "enable_merge_commit",
	"where", "jsonpaths", "json_root", "partitions", "temporary_partitions",
	"authorization", "host", "expect", "connection", "content-length", "content-encoding", "transfer-encoding",
}

var headerName = regexp.MustCompile(`^[-.\w]+$`)

func (o *Options) authorizationHeader() string {
	return "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte(o.User+":"+o.Password)) + "\r\n"
}

// commonLoadHeaders renders the header lines that every load has.
func (o *Options) commonLoadHeaders() (string, error) {
	headers := map[string]string{
		"format": "json", "strip_outer_array": "true", "strict_mode": "true", "max_filter_ratio": "0",
		"ignore_json_size": "true", "timezone": "+00:00",
		"timeout": strconv.Itoa(int((o.LoadTimeout + time.Second - 1) / time.Second)),
	}
	if o.Compression != NoCompression {
		headers["compression"] = string(o.Compression)
	}
	for name, value := range o.LoadHeaders {
		name = strings.ToLower(name)
		switch {
		case !headerName.MatchString(name) || strings.ContainsFunc(value, unicode.IsControl):
			return "", failure(Invalid, "the load header %q has a character that HTTP does not allow", name).withFix("remove it")
		case !slices.Contains(ownHeaders, name):
			headers[name] = value
		case !strings.EqualFold(headers[name], value):
			return "", failure(Invalid, "the load header %q is walrock's to set", name).withFix("remove it")
		}
	}
	var lines strings.Builder
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		lines.WriteString(name + ": " + headers[name] + "\r\n")
	}
	return lines.String(), nil
}
