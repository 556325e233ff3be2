package screen

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"walrock/internal/plan"
	"walrock/internal/status"
	"walrock/internal/words"
)

var stateStyles = map[plan.State]style{plan.Live: green, plan.Copying: cyan, plan.Differs: yellow, plan.Stopped: red, status.Gone: dim}

// Status prints the answer of walrock status. What needs attention comes last, where it stays in view.
func (s *Screen) Status(r status.Report) {
	if r.Error == "" && len(r.Tables) > 0 {
		rows := []line{heading("SOURCE", "SINK", "STATE", "")}
		for _, t := range r.Tables {
			row := line{plain.of(t.Source), plain.of(t.Sink), stateOf(t)}
			if p := t.Progress; p != nil {
				row = append(row, plain.f("%d%%, %s; %s", 100*p.Bytes/p.TotalBytes, words.Plural(p.Rows, "row"), t.Reason))
			} else if t.State == plan.Copying || t.State == plan.Live {
				row = append(row, plain.of(t.Reason))
			}
			rows = append(rows, row)
		}
		s.table(rows)
		s.say()
	}
	if s.remarks(r.Tables) {
		s.say()
	}
	if s.troubles(r) {
		s.say()
	}
	slots := r.Shards
	if len(slots) == 0 {
		slots = []status.Slot{r.Slot}
	}
	for _, slot := range slots {
		s.say(slotLine(slot)...)
	}
	if r.Requests > 0 {
		s.say(plain.f("%s not yet taken up.", words.Plural(r.Requests, "resync or repair request")))
	}
	if r.Error == "" {
		s.say(tally(r.Tables)...)
	}
}

func stateOf(t plan.TableStatus) span {
	state := status.StateOf(t)
	return stateStyles[state].of(string(state))
}

func beingCopied(tables []plan.TableStatus) []plan.TableStatus {
	return slices.DeleteFunc(slices.Clone(tables), func(t plan.TableStatus) bool { return t.State != plan.Copying })
}

func (s *Screen) remarks(tables []plan.TableStatus) (printed bool) {
	for _, t := range tables {
		notes := status.Notes(t)
		if t.Gone {
			notes = append(notes, t.Reason)
		}
		for _, note := range notes {
			s.explain(dim.of(t.Source+":"), note)
			printed = true
		}
	}
	return printed
}

// troubles explains the tables that differ or are stopped. Those with one reason share an entry.
func (s *Screen) troubles(r status.Report) (printed bool) {
	if r.Error != "" {
		s.explain(red.of("The tables' states are not known:"), r.Error)
		return true
	}
	var reasons []string
	byReason := map[string][]plan.TableStatus{}
	for _, t := range r.Tables {
		if state := status.StateOf(t); state == plan.Differs || state == plan.Stopped {
			if byReason[t.Reason] = append(byReason[t.Reason], t); len(byReason[t.Reason]) == 1 {
				reasons = append(reasons, t.Reason)
			}
		}
	}
	const keysShown = 5
	for _, reason := range reasons {
		tables := byReason[reason]
		label := tables[0].Source
		if len(tables) > 1 {
			label += fmt.Sprintf(" and %d more", len(tables)-1)
		}
		s.explain(stateStyles[tables[0].State].f("%s %s:", label, tables[0].State), reason)
		for _, row := range tables[0].SetAside[:min(len(tables[0].SetAside), keysShown)] {
			s.say(dim.of("    set aside: "), plain.of(row.Key))
		}
	}
	return len(reasons) > 0
}

func slotLine(slot status.Slot) line {
	name := plain.f("Slot %s: ", slot.Name)
	condition := green.of("running")
	switch {
	case !slot.Exists:
		return line{name, yellow.of("does not exist"), plain.of("; walrock run creates it.")}
	case slot.Lost:
		return line{name, red.of("lost"), plain.of("; walrock run copies the tables again.")}
	case !slot.Active:
		condition = yellow.of("no process is running")
	}
	facts := fmt.Sprintf(", %s behind, keeps %s of WAL", words.Size(slot.LagBytes), words.Size(slot.RetainedBytes))
	if slot.HeadroomBytes != nil {
		facts += ", is lost after " + words.Size(*slot.HeadroomBytes) + " more"
	}
	return line{name, condition, plain.of(facts + ".")}
}

// tally counts the tables in each state.
func tally(tables []plan.TableStatus) line {
	counts := status.Counts(tables)
	all, separator := line{bold.of(words.Plural(len(tables), "table"))}, ": "
	for _, state := range status.States {
		if counts[state] > 0 {
			all, separator = append(all, plain.of(separator), stateStyles[state].f("%s %s", humanize.Comma(int64(counts[state])), state)), ", "
		}
	}
	return all
}
