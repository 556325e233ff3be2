package starrocks

import (
	"strings"
	"testing"
)

func TestOpenRefusesBadOptions(t *testing.T) {
	header := func(name, value string) func(*Options) {
		return func(o *Options) { o.LoadHeaders = map[string]string{name: value} }
	}
	for mention, spoil := range map[string]func(*Options){
		"needs a query address": func(o *Options) { o.QueryAddresses = nil },
		"query address 1":       func(o *Options) { o.QueryAddresses = []string{"u:" + password + "@fe:9030"} },
		"load URL 1":            func(o *Options) { o.LoadURLs = []string{"http://u:" + password + "@fe:8030"} },
		"back end address":      func(o *Options) { o.BackendAddress = "ftp://be" },
		"unknown compression":   func(o *Options) { o.Compression = "lz4" },
		"load timeout":          func(o *Options) { o.LoadTimeout = 2 * longestTimeout },
		"strict_mode":           header("Strict_Mode", "false"),
		"enable_merge_commit":   header("enable_merge_commit", "true"),
		"does not allow":        header("warehouse", "w\r\nlabel: x"),
	} {
		options := Options{QueryAddresses: []string{"127.0.0.1:9030"}, LoadURLs: []string{"127.0.0.1:8030"}}
		spoil(&options)
		_, err := Open(options)
		failsAs(t, err, Invalid, mention)
		equal(t, strings.Contains(err.Error(), password), false)
	}
}
