package proc

import (
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

// spinner starts a shell that uses CPU until SIGTERM makes it exit with code.
func spinner(t *testing.T, code string) *Process {
	p, err := Start("sh", "-c", `trap "exit $0" TERM; i=0; while [ $i -lt 20000 ]; do i=$((i+1)); done; echo ready; while :; do :; done`, code)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Kill)
	for !strings.Contains(p.Output(), "ready") && !p.Exited() {
		time.Sleep(time.Millisecond)
	}
	return p
}

func TestStopWantsExitCodeZero(t *testing.T) {
	if err := spinner(t, "0").Stop(syscall.SIGTERM); err != nil {
		t.Error(err)
	}
	if err := spinner(t, "3").Stop(syscall.SIGTERM); err == nil {
		t.Error("exit code 3 passed")
	}
}

func TestUsageTellsOfEndedChildren(t *testing.T) {
	p, err := Start("sh", "-c", `(i=0; while [ $i -lt 100000 ]; do i=$((i+1)); done); echo ready; exec sleep 60`)
	if err != nil {
		t.Fatal(err)
	}
	defer p.Kill()
	for !strings.Contains(p.Output(), "ready") && !p.Exited() {
		time.Sleep(time.Millisecond)
	}
	usage, err := p.Usage()
	if err != nil || (usage.EndedChildrenCPU > usage.CPU) != (runtime.GOOS == "linux") || usage.EndedChildrenCPU > time.Since(p.Started) {
		t.Fatalf("%+v, %v", usage, err)
	}
}

func TestUsageIsTheChilds(t *testing.T) {
	p := spinner(t, "0")
	usage, err := p.Usage()
	if err != nil || usage.CPU <= 0 || usage.CPU > time.Since(p.Started) || usage.RSS < 100<<10 || usage.PeakRSS < usage.RSS {
		t.Fatalf("%+v, %v", usage, err)
	}
}
