//go:build !linux

package proc

import (
	"fmt"
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

func attributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{} }

// UsageOf measures a running process by ps, which knows no peak: PeakRSS is the present size.
func UsageOf(pid int) (Usage, error) {
	out, err := exec.Command("ps", "-o", "rss=,time=", "-p", strconv.Itoa(pid)).Output()
	if err != nil {
		return Usage{}, err
	}
	var kibibytes int64
	var minutes, seconds float64
	_, err = fmt.Sscanf(string(out), "%d %f:%f", &kibibytes, &minutes, &seconds)
	cpu := time.Duration((minutes*60 + seconds) * float64(time.Second))
	return Usage{CPU: cpu, RSS: kibibytes << 10, PeakRSS: kibibytes << 10}, err
}
