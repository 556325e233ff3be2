package status

import (
	"cmp"
	"slices"

	"walrock/internal/change"
	"walrock/internal/plan"
	"walrock/internal/state"
)

// Report is the answer of walrock status. Its JSON form is a contract.
type Report struct {
	// Slot is the pipeline's slot, or the worst of Shards in each respect.
	Slot   Slot               `json:"slot"`
	Shards []Slot             `json:"shards,omitempty"`
	Tables []plan.TableStatus `json:"tables"`
	// Requests counts the resyncs and repairs that no process has taken yet.
	Requests int `json:"pending_requests,omitempty"`
	// Error says why the state could not be read.
	Error string `json:"error,omitempty"`
}

// Slot is the replication slot.
type Slot struct {
	Name   string `json:"name"`
	Exists bool   `json:"exists"`
	// Active means that a process holds it. If none does, the tables are as that process left them.
	Active        bool  `json:"active"`
	RetainedBytes int64 `json:"retained_bytes"`
	// LagBytes is the WAL that is not yet acknowledged.
	LagBytes int64 `json:"lag_bytes"`
	// HeadroomBytes is how much more WAL it may keep before PostgreSQL invalidates it, if there is a limit.
	HeadroomBytes *int64 `json:"headroom_bytes,omitempty"`
	Lost          bool   `json:"lost,omitempty"`
}

// Report says how the slot and each chosen table stand.
func (l *Look) Report() Report {
	r := Report{Tables: []plan.TableStatus{}, Slot: Slot{Name: l.Config.Source.Slot, Exists: l.Slot.Exists, Active: l.Running(),
		RetainedBytes: l.Slot.Retained, HeadroomBytes: l.Slot.Headroom, Lost: l.Slot.Lost}}
	if l.Slot.Confirmed != 0 {
		r.Slot.LagBytes = max(int64(l.Catalog.Position)-int64(l.Slot.Confirmed), 0)
	}
	var lanes map[change.TableName]*state.Lane
	stop := l.Halt
	switch {
	case l.SinkErr != nil:
		r.Error, stop = l.SinkErr.Error(), plan.AsProblem(l.SinkErr)
	case l.Saved == nil:
	case stop == nil && plan.Gap(l.Saved.Pipeline, l.Slot):
		stop = change.Problemf("the slot was lost, dropped or moved, so changes have been missed").Fixf("walrock run copies the tables again")
		fallthrough
	default:
		r.Requests = len(l.Saved.Requests)
		lanes = plan.Foresee(l.Config, l.Assignment, l.Saved.Lanes, l.Catalog.Position)
	}
	for _, t := range plan.Report(l.Config, l.Assignment, lanes, stop) {
		if l.chose(t.SinkName) {
			r.Tables = append(r.Tables, t)
		}
	}
	return r
}

func (l *Look) chose(sink change.TableName) bool {
	_, chosen := slices.BinarySearchFunc(l.Chosen, sink, plan.CompareNames)
	return chosen || l.Chosen == nil
}

// merge joins the reports of a file's shards.
func merge(family string, reports []Report) Report {
	if len(reports) == 1 {
		return reports[0]
	}
	all := Report{Slot: Slot{Name: family, Exists: true, Active: true}, Tables: []plan.TableStatus{}}
	for _, r := range reports {
		worst, s := &all.Slot, r.Slot
		worst.Exists, worst.Active, worst.Lost = worst.Exists && s.Exists, worst.Active && s.Active, worst.Lost || s.Lost
		worst.RetainedBytes, worst.LagBytes = max(worst.RetainedBytes, s.RetainedBytes), max(worst.LagBytes, s.LagBytes)
		if s.HeadroomBytes != nil && (worst.HeadroomBytes == nil || *s.HeadroomBytes < *worst.HeadroomBytes) {
			worst.HeadroomBytes = s.HeadroomBytes
		}
		all.Shards, all.Tables = append(all.Shards, s), append(all.Tables, r.Tables...)
		all.Requests, all.Error = all.Requests+r.Requests, cmp.Or(all.Error, r.Error)
	}
	slices.SortStableFunc(all.Tables, func(a, b plan.TableStatus) int { return plan.CompareNames(a.SinkName, b.SinkName) })
	return all
}

// Fine reports whether no table differs or is stopped.
func (r Report) Fine() bool {
	return r.Error == "" && r.Count(plan.Differs)+r.Count(plan.Stopped) == 0
}

// Count counts the tables that are shown in a state.
func (r Report) Count(s plan.State) int { return Counts(r.Tables)[s] }
