package main

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"text/tabwriter"
)

type metric string

const (
	rowsPerSecond      metric = "rows a second"
	cpuPerRow          metric = "CPU a row, µs"
	sourceCPUPerRow    metric = "PostgreSQL's CPU a row, µs"
	peakMemory         metric = "peak memory, MiB"
	startTime          metric = "first row, ms"
	medianDelay        metric = "p50, ms"
	tailDelay          metric = "p99, ms"
	writeRate          metric = "rows written a second"
	memory             metric = "memory, MiB"
	coreShare          metric = "CPU, % of a core"
	loadCount          metric = "loads"
	bytesPerRow        metric = "bytes a row"
	megabytesPerSecond metric = "MB loaded a second"
	cpuPerByte         metric = "CPU a byte, ns"
	copyTime           metric = "first copy, s"
	recopyTime         metric = "resync, s"
	verifyTime         metric = "verify, s"
)

var metrics = []metric{
	rowsPerSecond, cpuPerRow, sourceCPUPerRow, peakMemory, startTime, medianDelay, tailDelay, writeRate, memory, coreShare, loadCount, bytesPerRow,
	megabytesPerSecond, cpuPerByte, copyTime, recopyTime, verifyTime,
}

// A sample is what one trial measured.
type sample map[metric]float64

// report prints each contender's medians with their range, and the first contender's ratio to each of the others.
func report(out io.Writer, contenders []contender, samples map[string][]sample) error {
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	for _, c := range contenders {
		fmt.Fprint(table, "\t"+c.name)
	}
	for _, c := range contenders[1:] {
		fmt.Fprint(table, "\t"+contenders[0].name+" ÷ "+c.name)
	}
	fmt.Fprintln(table)
	for _, m := range metrics {
		ours := sorted(samples[contenders[0].name], m)
		if ours == nil {
			continue
		}
		cells, ratios := "\t"+describe(ours), ""
		for _, c := range contenders[1:] {
			theirs := sorted(samples[c.name], m)
			cells += "\t" + describe(theirs)
			if ratios += "\t"; theirs != nil && median(theirs) != 0 {
				ratios += number(median(ours) / median(theirs))
			}
		}
		fmt.Fprintln(table, "  "+string(m)+cells+ratios)
	}
	return table.Flush()
}

func sorted(samples []sample, m metric) (values []float64) {
	for _, s := range samples {
		if value, ok := s[m]; ok {
			values = append(values, value)
		}
	}
	slices.Sort(values)
	return values
}

func median(sorted []float64) float64 { return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2 }

func describe(sorted []float64) string {
	if sorted == nil {
		return ""
	}
	if low, high := number(sorted[0]), number(sorted[len(sorted)-1]); low != high {
		return fmt.Sprintf("%s (%s to %s)", number(median(sorted)), low, high)
	}
	return number(median(sorted))
}

// number keeps about three digits.
func number(value float64) string {
	switch {
	case value >= 1e4:
		return strconv.FormatFloat(value/1e3, 'f', 0, 64) + "k"
	case value >= 100:
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(value, 'g', 3, 64)
}
