package pgtest

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
)

// janitorScript waits for its input to close, which the kernel does even when we are killed, and then cleans up.
const janitorScript = `read _; "$1/pg_ctl" stop -D "$2/data" -m immediate -t 20; rm -rf "$2" || { sleep 2; rm -rf "$2"; }`

// A home is a server's temporary directory and the account that owns it.
type home struct {
	bin, dir string
	account  *syscall.Credential // Nil unless we are root, whom PostgreSQL refuses.
	janitor  *exec.Cmd
	leash    io.Closer
}

func newHome() (*home, error) {
	bin, err := binDir()
	if err != nil {
		return nil, err
	}
	h := &home{bin: bin}
	parent := ""
	if os.Geteuid() == 0 {
		if h.account, err = nobody(); err != nil {
			return nil, err
		}
		parent = "/tmp" // Root's TMPDIR may be closed to others.
	}
	if h.dir, err = os.MkdirTemp(parent, "walrock-pg-"); err != nil {
		return nil, err
	}
	h.janitor = h.command("/bin/sh", "-c", janitorScript, "janitor", bin, h.dir)
	h.leash, err = h.janitor.StdinPipe()
	if err = errors.Join(err, h.own(h.dir)); err == nil {
		err = h.janitor.Start()
	}
	if err != nil {
		return nil, errors.Join(err, os.Remove(h.dir))
	}
	return h, nil
}

func nobody() (*syscall.Credential, error) {
	account, err := user.Lookup("nobody")
	if err != nil {
		return nil, fmt.Errorf("PostgreSQL does not run as root: %w", err)
	}
	uid, uidErr := strconv.Atoi(account.Uid)
	gid, gidErr := strconv.Atoi(account.Gid)
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, errors.Join(uidErr, gidErr)
}

// command runs under the home's account and in its own session, out of reach of the terminal's Ctrl-C.
func (h *home) command(path string, args ...string) *exec.Cmd {
	cmd := exec.Command(path, args...)
	cmd.Dir = h.dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Credential: h.account}
	return cmd
}

// run runs one of PostgreSQL's programs to its end.
func (h *home) run(program string, args ...string) error {
	if out, err := h.command(filepath.Join(h.bin, program), args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, out)
	}
	return nil
}

func (h *home) data(name ...string) string {
	return filepath.Join(h.dir, "data", filepath.Join(name...))
}

func (h *home) own(path string) error {
	if h.account == nil {
		return nil
	}
	return os.Chown(path, int(h.account.Uid), int(h.account.Gid))
}

// write puts a file into the data directory.
func (h *home) write(name string, content []byte) error {
	if err := os.WriteFile(h.data(name), content, 0o600); err != nil {
		return err
	}
	return h.own(h.data(name))
}

func (h *home) remove() error {
	return errors.Join(h.leash.Close(), h.janitor.Wait())
}

// FreePort returns a loopback port that nothing listened on a moment ago.
func FreePort() (int, error) {
	listener, err := net.Listen("tcp", Host+":0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}
