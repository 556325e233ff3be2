package e2e

import (
	"strconv"
	"strings"
	"testing"
	"time"
	_ "time/tzdata" // For @zone on a machine with no zone files.

	"walrock/internal/testbed"
	"walrock/internal/testbed/proxy"
)

// A player carries out a case, one step at a time.
type player struct {
	step
	t            *testing.T
	bed          *testbed.Bed
	marks        map[string]int64 // Rows loaded into each table at its last @mark.
	noFinalCheck bool
}

// directives are described in README.md. Those that do nothing here are read by needs and variants.
var directives = map[string]func(*player){
	"":         func(p *player) { p.bed.Exec(p.text()) },
	"requires": func(*player) {},
	"each":     func(*player) {},
	"server":   func(*player) {},
	"pipeline": func(p *player) { p.bed.Configure(p.args + "\n" + p.text()) },
	"prepare":  func(p *player) { p.bed.Prepare() },
	"sink":     func(p *player) { p.bed.ExecSink(p.args + "\n" + p.text()) },

	"start":    func(p *player) { p.bed.Start() },
	"stop":     (*player).stop,
	"kill":     func(p *player) { p.bed.Kill() },
	"freeze":   func(p *player) { p.bed.Freeze() },
	"thaw":     func(p *player) { p.bed.Thaw() },
	"run":      (*player).run,
	"postgres": (*player).postgres,
	"link":     (*player).link,

	"equal":          func(p *player) { p.bed.Equal() },
	"compare":        func(p *player) { p.bed.Compare(p.args, p.text()) },
	"ignore":         func(p *player) { p.bed.Ignore(p.args) },
	"zone":           (*player).zone,
	"state":          (*player).state,
	"logs":           (*player).logs,
	"exits":          func(p *player) { p.bed.Exits(p.number(p.args)) },
	"acknowledged":   func(p *player) { p.bed.Acknowledged() },
	"sent":           func(p *player) { p.bed.Sent() },
	"source-returns": func(p *player) { p.bed.SourceReturns(p.args, p.body...) },
	"sink-returns":   func(p *player) { p.bed.SinkReturns(p.args, p.body...) },
	"mark":           func(p *player) { p.marks[p.args] = p.bed.Loaded(p.args) },
	"loaded":         (*player).loaded,
	"no-final-check": func(p *player) { p.noFinalCheck = true },
}

func (p *player) words(least int) []string {
	words := strings.Fields(p.args)
	if len(words) < least {
		p.t.Fatalf("@%s needs %d arguments", p.name, least)
	}
	return words
}

func (p *player) number(text string) int {
	n, err := strconv.Atoi(text)
	p.bed.Must(err)
	return n
}

func choose[T any](p *player, word string, choices map[string]T) T {
	choice, ok := choices[word]
	if !ok {
		p.t.Fatalf("@%s does not know %q", p.name, word)
	}
	return choice
}

// stop waits for the slot too, so that a verb that follows finds no process running.
func (p *player) stop() {
	p.bed.Stop()
	p.bed.SlotFree()
}

func (p *player) run() {
	words := p.words(2)
	p.bed.Prints(p.number(words[0]), strings.Join(words[1:], " "), p.body...)
}

func (p *player) postgres() {
	p.bed.Must(choose(p, p.args, map[string]func() error{"restart": p.bed.Postgres.Restart})())
}

func (p *player) link() {
	words, links := p.words(2), p.bed.Links
	for _, link := range choose(p, words[0], map[string][]*proxy.Proxy{
		"source": {links.Source}, "sink": {links.Query, links.FrontEnd, links.BackEnd}, "backend": {links.BackEnd},
	}) {
		if delay, err := time.ParseDuration(words[1]); err == nil {
			link.Delay(delay)
			continue
		}
		choose(p, words[1], map[string]func(){"cut": link.Cut, "down": link.Down, "heal": link.Heal})()
	}
}

func (p *player) zone() {
	zone, err := time.LoadLocation(p.words(1)[0])
	p.bed.Must(err)
	p.bed.Configure("pipeline: {local-time-zone: " + zone.String() + "}")
	p.bed.InZone(zone)
}

// state takes the last word for the state, since a table's name may hold spaces.
func (p *player) state() {
	words := p.words(2)
	state := words[len(words)-1]
	p.bed.State(strings.TrimSpace(strings.TrimSuffix(p.args, state)), state, p.body...)
}

func (p *player) logs() {
	if p.args == "" && len(p.body) == 0 {
		p.t.Fatal("@logs needs text to look for")
	}
	p.bed.Logs(append(p.body, p.args)...)
}

func (p *player) loaded() {
	words := p.words(2)
	table, most := words[0], p.number(words[1])
	p.bed.Acknowledged()
	if total := p.bed.Loaded(table); total == 0 {
		p.t.Fatalf("no row was ever loaded into %s", table)
	} else if rows := total - p.marks[table]; rows > int64(most) {
		p.t.Fatalf("%d rows were loaded into %s, but no more than %d should have been", rows, table, most)
	}
}
