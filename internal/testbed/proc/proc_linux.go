package proc

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
	"time"
	"unsafe"
)

// The kernel kills the child if we die first.
func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// UsageOf measures a running process. (The peak that wait reports afterwards is no use: it starts at the parent's.)
func UsageOf(pid int) (Usage, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return Usage{}, err
	}
	var usage Usage
	for field, size := range map[string]*int64{"VmRSS:": &usage.RSS, "VmHWM:": &usage.PeakRSS} {
		_, rest, _ := strings.Cut(string(status), field)
		if _, err := fmt.Sscan(rest, size); err != nil {
			return Usage{}, fmt.Errorf("read %s of process %d: %w", field, pid, err)
		}
		*size <<= 10
	}
	// This is clock_getcpuclockid, which counts nanoseconds where /proc counts hundredths of a second.
	clock := ^pid<<3 | 2
	var spent syscall.Timespec
	if _, _, errno := syscall.Syscall(syscall.SYS_CLOCK_GETTIME, uintptr(clock), uintptr(unsafe.Pointer(&spent)), 0); errno != 0 {
		return Usage{}, errors.Join(errors.New("read the CPU clock"), errno)
	}
	usage.CPU = time.Duration(spent.Nano())
	usage.EndedChildrenCPU, err = endedChildrenCPU(pid)
	return usage, err
}

func endedChildrenCPU(pid int) (time.Duration, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0, err
	}
	const tick, fieldsBefore = 10 * time.Millisecond, 13 // counted from the name's end, since that may hold spaces
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	var user, system int64
	_, err = fmt.Sscan(strings.Join(fields[fieldsBefore:], " "), &user, &system)
	return time.Duration(user+system) * tick, err
}
