package config

import (
	"regexp"
	"strconv"
	"time"
	_ "time/tzdata" // the binary must know the zones on a machine that does not
)

var zoneOffset = regexp.MustCompile(`^(GMT|UTC)?([+-])(0?\d|1[0-8])(?::?([0-5]\d))?$`)

func readZone(f *field) {
	if f.text == "systemDefault" {
		f.ignore("walrock does not depend on the machine's zone, and uses UTC unless one is named")
		return
	}
	f.Pipeline.ZoneStated = true
	if parts := zoneOffset.FindStringSubmatch(f.text); parts != nil {
		hours, _ := strconv.Atoi(parts[3])
		minutes, _ := strconv.Atoi(parts[4]) // zero when absent
		name := "GMT" + parts[2] + time.Date(0, 1, 1, hours, minutes, 0, 0, time.UTC).Format("15:04")
		if parts[1] != "GMT" {
			// PostgreSQL reads UTC+8 as west of Greenwich and Java as east, so nothing is guessed.
			f.report(f.at, name, "is not a time zone")
		}
		seconds := hours*3600 + minutes*60
		if parts[2] == "-" {
			seconds = -seconds
		}
		f.Pipeline.Zone = time.FixedZone(name, seconds)
		return
	}
	zone, err := time.LoadLocation(f.text)
	if err != nil || f.text == "Local" || f.text == "localtime" {
		f.fail("is not a time zone; write one like Asia/Shanghai, UTC or GMT+08:00")
		return
	}
	f.Pipeline.Zone = zone
}
