package load

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"walrock/internal/starsim/sqlerr"
)

const maxJSONBytes = 100 << 20

// options is what a request's headers say about its body.
type options struct {
	header                           http.Header
	codec                            string
	csv, strict, partial, stripArray bool
	maxFilterRatio                   float64
}

func readOptions(r *http.Request) (options, error) {
	h := r.Header
	isTrue := func(name string) bool { return strings.EqualFold(h.Get(name), "true") }
	isBool := func(name string) bool {
		return isTrue(name) || strings.EqualFold(cmp.Or(h.Get(name), "false"), "false")
	}
	o := options{header: h, strict: isTrue("strict_mode"), partial: isTrue("partial_update"), stripArray: isTrue("strip_outer_array")}
	o.maxFilterRatio, _ = strconv.ParseFloat(h.Get("max_filter_ratio"), 64)
	format := strings.ToLower(cmp.Or(h.Get("format"), "csv"))
	if o.codec, o.csv = csvFormats[format]; !o.csv {
		o.codec = compressionOf(h)
	}
	switch {
	case format == "deflate":
		return o, sqlerr.NotSimulated("the format deflate")
	case format != "json" && !o.csv:
		return o, errors.New("unknown data format, format=" + h.Get("format"))
	case h.Get("compression") != "" && h.Get("Content-Encoding") != "":
		return o, errors.New("Only one of http header content-encoding and compression can be set")
	case !o.csv && r.ContentLength > maxJSONBytes && !isTrue("ignore_json_size"):
		return o, fmt.Errorf("The size of this batch exceed the max size [%d] of json type data data [ %d ]. Set ignore_json_size to skip the check", maxJSONBytes, r.ContentLength)
	case !isBool("strict_mode"):
		return o, errors.New("Invalid strict mode format. Must be bool type")
	case !isBool("partial_update"):
		return o, errors.New("Invalid partial update flag format. Must be bool type")
	}
	for _, name := range []string{"where", "jsonpaths", "json_root", "partitions", "enable_merge_commit", "skip_header", "trim_space"} {
		if h.Get(name) != "" {
			return o, sqlerr.NotSimulated("the header " + name)
		}
	}
	return o, nil
}
