package pgtest

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"

	embedded "github.com/fergusstrange/embedded-postgres"
)

// BinVariable names the environment variable that holds the directory of initdb, pg_ctl and postgres.
const BinVariable = "WALROCK_PG_BIN"

const fetchedVersion = embedded.V17

// installPatterns are where package managers put a server without adding it to PATH.
var installPatterns = []string{
	"/usr/lib/postgresql/[0-9][0-9]/bin",
	"/usr/pgsql-[0-9][0-9]/bin",
	"/opt/homebrew/opt/postgresql@[0-9][0-9]/bin",
	"/usr/local/opt/postgresql@[0-9][0-9]/bin",
}

var binDir = sync.OnceValues(func() (string, error) {
	if dir := os.Getenv(BinVariable); dir != "" {
		if !hasServer(dir) {
			return "", fmt.Errorf("%s is %s, which lacks initdb, pg_ctl or postgres", BinVariable, dir)
		}
		return filepath.Abs(dir)
	}
	if dir, ok := installed(); ok {
		return dir, nil
	}
	return fetch()
})

func hasServer(dir string) bool {
	for _, program := range []string{"initdb", "pg_ctl", "postgres"} {
		if _, err := exec.LookPath(filepath.Join(dir, program)); err != nil {
			return false
		}
	}
	return true
}

func installed() (string, bool) {
	candidates := filepath.SplitList(os.Getenv("PATH"))
	for _, pattern := range installPatterns {
		dirs, _ := filepath.Glob(pattern) // The patterns are well formed.
		slices.Reverse(dirs)              // Newest first.
		candidates = append(candidates, dirs...)
	}
	for _, dir := range candidates {
		if filepath.IsAbs(dir) && hasServer(dir) {
			return dir, true
		}
	}
	return "", false
}

func cacheDir() (string, error) {
	if os.Geteuid() == 0 {
		return "/var/cache/walrock", nil // The server's account cannot enter root's home.
	}
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "walrock"), err
}

// fetch downloads PostgreSQL into the cache, unless it is there, and returns its bin directory.
func fetch() (string, error) {
	cache, err := cacheDir()
	if err != nil {
		return "", err
	}
	home := filepath.Join(cache, "postgres-"+string(fetchedVersion))
	bin := filepath.Join(home, "bin")
	if hasServer(bin) {
		return bin, nil
	}
	fmt.Fprintf(os.Stderr, "No PostgreSQL is installed; downloading %s into %s\n", fetchedVersion, home)
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp(cache, "download-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	port, err := FreePort()
	if err != nil {
		return "", err
	}
	// The library downloads only as the first step of starting a server. An unknown locale ends the start after that step.
	unpacked := filepath.Join(scratch, "postgres")
	err = embedded.NewDatabase(embedded.DefaultConfig().Version(fetchedVersion).Port(uint32(port)).Logger(io.Discard).
		CachePath(scratch).BinariesPath(unpacked).RuntimePath(filepath.Join(scratch, "run")).Locale("download-only")).Start()
	if hasServer(filepath.Join(unpacked, "bin")) {
		// The rename fails if another process won the race, which is as good.
		err = errors.Join(os.Chmod(unpacked, 0o755), os.Rename(unpacked, home))
	}
	if !hasServer(bin) {
		return "", fmt.Errorf("download PostgreSQL: %w; install it, or set %s to its bin directory", err, BinVariable)
	}
	return bin, nil
}
