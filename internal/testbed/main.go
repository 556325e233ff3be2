package testbed

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

// binaryVariable names the environment variable that makes the tests use a given walrock instead of building one.
const binaryVariable = "WALROCK_BIN"

var (
	binary string
	notes  sync.Map
)

// Main is the whole TestMain of a package that uses [New]. It builds walrock once and runs the tests.
func Main(m *testing.M) {
	if binary = os.Getenv(binaryVariable); binary == "" {
		dir, err := os.MkdirTemp("", "walrock-build-")
		if err != nil {
			panic(err)
		}
		defer os.RemoveAll(dir)
		binary = filepath.Join(dir, "walrock")
		if out, err := exec.Command("go", "build", "-o", binary, "walrock/cmd/walrock").CombinedOutput(); err != nil {
			fmt.Fprintf(os.Stderr, "build walrock: %v\n%s", err, out)
			os.RemoveAll(dir)
			os.Exit(1)
		}
	}
	m.Run() // The test binary exits with its result.
	notes.Range(func(note, _ any) bool {
		fmt.Println(note)
		return true
	})
}

// Binary returns the path of the walrock under test.
func Binary() string { return binary }

// Note adds a line to the end of the run's output, with or without -v. It is for what was not run as asked.
func Note(format string, args ...any) { notes.Store(fmt.Sprintf(format, args...), nil) }
