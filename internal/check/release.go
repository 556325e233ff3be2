package check

import (
	"fmt"

	"walrock/internal/change"
)

// mendedMinor is, for each major release, the first with all known faults of logical decoding mended:
// changes lost after DDL that takes a weak lock, and a slot that an old acknowledgement moves backwards.
var mendedMinor = map[int]int{13: 22, 14: 19, 15: 14, 16: 10, 17: 6}

// sourceRelease warns of a server_version_num with known faults.
func sourceRelease(version int) *change.Problem {
	major, minor := version/10000, version%10000
	switch {
	case major < 13:
		return change.Problemf("PostgreSQL %d gets no more fixes, and its logical decoding can lose changes after some DDL", major).
			Fixf("upgrade it; until then, run walrock verify after migrations")
	case minor < mendedMinor[major]:
		return change.Problemf("PostgreSQL %d.%d has known faults in logical decoding", major, minor).Fixf("upgrade to %d.%d or later", major, mendedMinor[major])
	}
	return nil
}

// sinkRelease judges a StarRocks version, such as 3.5.10-965be75.
func sinkRelease(version string) (Level, *change.Problem) {
	var major, minor int
	switch _, err := fmt.Sscanf(version, "%d.%d", &major, &minor); {
	case err != nil || major > 4:
		return Warning, change.Problemf("walrock is written for StarRocks 3.3 to 4.x, and this is %q", version).Fixf("run walrock verify once the tables are live")
	case major < 3 || major == 3 && minor < 3:
		return Error, change.Problemf("StarRocks %s is too old", version).Fixf("upgrade to 3.3 or later")
	}
	return "", nil
}
