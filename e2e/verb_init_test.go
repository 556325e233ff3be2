package e2e

import (
	"encoding/json"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"

	"walrock/internal/starsim"
	"walrock/internal/testbed"
)

// The file that init writes runs under just the SQL that it prints.
func TestInitFileAndSQLWork(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, testbed.Options{Simulator: &starsim.Options{}})
	bed.Exec(`CREATE TABLE "Order lines" (id int PRIMARY KEY); INSERT INTO "Order lines" VALUES (1);`)
	path := t.TempDir() + "/made.yaml"
	args := []string{"init", bed.Expand("postgres://${user}_new@" + bed.SourceAddr + "/${db}"), "loader@" + bed.QueryAddr + "/made",
		"--load-url", bed.LoadAddr, "--tables", "Order lines", "-o", path}
	output, err := exec.CommandContext(t.Context(), testbed.Binary(), args...).Output()
	if err != nil {
		t.Fatal(err)
	}
	if again, err := exec.CommandContext(t.Context(), testbed.Binary(), args...).CombinedOutput(); err == nil || !strings.Contains(string(again), "exists") {
		t.Errorf("init should refuse to overwrite its file: %v %s", err, again)
	}
	script := strings.NewReplacer("<source password>", "source-secret", "<sink password>", "sink-secret").Replace(string(output))
	forPostgres, forStarRocks, _ := strings.Cut(script, "-- 2.")
	bed.Exec(forPostgres)
	bed.ExecSink("--" + forStarRocks)
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	bed.WriteFile(strings.NewReplacer("${env:WALROCK_SOURCE_PASSWORD}", "source-secret", "${env:WALROCK_SINK_PASSWORD}", "sink-secret", "# table.create", "table.create").Replace(string(file)))
	bed.Prints(0, "check", "Ready to run", "made.Order lines")

	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	bed.Prints(1, "run --listen "+taken.Addr().String(), "give --listen another address")
	process := bed.Start("--log-format", "json", "--listen", "127.0.0.1:0")
	bed.Logs(`"sink":"made.Order lines"`, `"url":"http://127.0.0.1:`)
	bed.SinkReturns("SELECT id FROM made.`Order lines`", "1")
	bed.Stop()
	for line := range strings.Lines(process.Output()) {
		if !json.Valid([]byte(line)) {
			t.Errorf("this line of the log is not JSON: %s", line)
		}
	}
}
