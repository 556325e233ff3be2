package main

import (
	"bytes"
	"context"
	"regexp"
	"strings"
	"testing"
)

func TestRun(t *testing.T) {
	ended, cancel := context.WithCancel(context.Background())
	cancel()
	const anyPorts = "--query-port 0 --http-port 0 --be-port 0 "
	for _, c := range []struct {
		args, output string
		code         int
	}{
		{"--discard --repeated-keys reject", `^starsim ready: query=127.0.0.1:\d+ http=127.0.0.1:\d+ be=127.0.0.1:\d+\n$`, 0},
		{"--repeated-keys first", "use last-wins, deletes-win or reject", 2},
		{"extra", "takes only flags", 2},
		{"--be-port 70000", "starting the StarRocks simulator: .*70000", 1},
	} {
		var output bytes.Buffer
		if code := run(ended, strings.Fields(anyPorts+c.args), &output, &output); code != c.code || !regexp.MustCompile(c.output).Match(output.Bytes()) {
			t.Errorf("%s: got %d and %q, want %d and %s", c.args, code, &output, c.code, c.output)
		}
	}
}
