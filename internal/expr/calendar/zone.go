package calendar

import (
	"errors"
	"strings"
	"time"
	_ "time/tzdata" // so that a zone means the same on a host with no zone files
)

// Zone finds a zone by a name such as Asia/Shanghai, +08:00 or GMT+8. The error does not quote the name.
func Zone(name string) (*time.Location, error) {
	r := reader{text: []byte(strings.TrimPrefix(strings.TrimPrefix(name, "GMT"), "UTC"))}
	if offset, found := r.offset(); found && r.done() {
		return time.FixedZone(name, int(offset/Second)), nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" {
		return nil, errors.New("there is no such time zone; write one as Asia/Shanghai, UTC or +08:00")
	}
	return zone, nil
}
