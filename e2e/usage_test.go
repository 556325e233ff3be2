package e2e

import (
	"strings"
	"testing"

	"walrock/internal/testbed"
	"walrock/internal/testbed/proc"
)

func TestExitCodes(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		args, output string
		code         int
	}{
		{"version", "walrock", 0},
		{"--help", "status", 0},
		{"run", "give a pipeline file", 2},
		{"run absent.yaml", "absent.yaml", 2},
		{"status absent.yaml --no-such-flag", "no-such-flag", 2},
	} {
		p, err := proc.Start(testbed.Binary(), strings.Fields(c.args)...)
		if err != nil {
			t.Fatal(err)
		}
		if code := p.ExitCode(); code != c.code || !strings.Contains(p.Output(), c.output) {
			t.Errorf("walrock %s should exit with %d and say %q; it exited with %d:\n%s", c.args, c.code, c.output, code, p.Output())
		}
	}
}

func TestFileAloneMeansRun(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, testbed.Options{})
	bed.Exec("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1);")
	bed.Launch(bed.Walrock.Binary, bed.Walrock.File, "--listen", "off")
	bed.Equal()
	bed.Stop()
}
