package config

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const maxInt = math.MaxInt32

var quantity = regexp.MustCompile(`^([0-9]+)\s*(\pL*)$`)

// durationUnits are Flink's. A bare number is milliseconds.
var durationUnits = unitTable(map[int64]string{
	int64(24 * time.Hour):   "d day days",
	int64(time.Hour):        "h hour hours",
	int64(time.Minute):      "m min minute minutes",
	int64(time.Second):      "s sec secs second seconds",
	int64(time.Millisecond): " ms milli millis millisecond milliseconds",
	int64(time.Microsecond): "µs micro micros microsecond microseconds",
	int64(time.Nanosecond):  "ns nano nanos nanosecond nanoseconds",
})

// sizeUnits are all powers of 1024, as in Flink's own settings and PostgreSQL's.
var sizeUnits = unitTable(map[int64]string{
	1: " b", 1 << 10: "k kb kib", 1 << 20: "m mb mib", 1 << 30: "g gb gib", 1 << 40: "t tb tib",
})

// unitTable splits each list of spellings on single spaces. A leading space stands for no unit.
func unitTable(spellings map[int64]string) map[string]int64 {
	units := map[string]int64{}
	for scale, words := range spellings {
		for word := range strings.SplitSeq(words, " ") {
			units[word] = scale
		}
	}
	return units
}

// scaled reads a whole number and a unit. It returns -1 for anything else.
func scaled(text string, units map[string]int64) int64 {
	parts := quantity.FindStringSubmatch(text)
	if parts == nil {
		return -1
	}
	n, err := strconv.ParseInt(parts[1], 10, 64)
	scale := units[strings.ToLower(parts[2])]
	if err != nil || scale == 0 || n > math.MaxInt64/scale {
		return -1
	}
	return n * scale
}

func (f *field) duration(least time.Duration) time.Duration {
	d := time.Duration(scaled(f.text, durationUnits))
	if d < least {
		f.fail("must be a whole number and a unit, such as 30s or 5min, and at least %v", least)
	}
	return d
}

func (f *field) millis(least, most int) time.Duration {
	return time.Duration(f.integer(least, most)) * time.Millisecond
}

func (f *field) size(leastMiB int64) int64 {
	n := scaled(f.text, sizeUnits)
	if n < leastMiB<<20 {
		f.fail("must be a whole number and a unit, such as 256MiB or 4GiB, and at least %dMiB", leastMiB)
	}
	return n
}
