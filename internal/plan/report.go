package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"walrock/internal/change"
	"walrock/internal/config"
	"walrock/internal/state"
	"walrock/internal/words"
)

// State is how a table stands.
type State string

// The states.
const (
	Copying State = "copying"
	Live    State = "live"
	Differs State = "differs"
	Stopped State = "stopped"
)

// TableStatus is how one source table stands in one sink table. Partitions count as
// their root. Its JSON form is a contract.
type TableStatus struct {
	Source string `json:"source"`
	Sink   string `json:"sink"`
	State  State  `json:"state"`
	// Reason says why a table is not live, and what to do. It holds no row value.
	Reason string `json:"reason"`
	// Notes name what is kept, left out or at risk in a table that may well be live.
	Notes []string `json:"notes,omitempty"`
	// Gone means that the source table no longer exists.
	Gone     bool       `json:"gone,omitempty"`
	Progress *Progress  `json:"progress,omitempty"`
	SetAside []SetAside `json:"set_aside,omitempty"`
	// Altered counts the values that were rounded, cut or made NULL by the user's choice.
	Altered int64 `json:"altered_values,omitempty"`

	SinkName change.TableName `json:"-"`
}

// Progress is how far a copy has come. Bytes are the source's, on disk.
type Progress struct {
	Rows       int64 `json:"rows"`
	Bytes      int64 `json:"bytes"`
	TotalBytes int64 `json:"total_bytes"`
}

// SetAside is a row that does not fit. Its key is a row value.
type SetAside struct {
	Key    string `json:"key"`
	Column string `json:"column"`
	Reason string `json:"reason"`
	Fix    string `json:"fix"`
}

// Report says how each table stands. The assignment may be nil, if the source's catalog could not be read.
func Report(cfg *config.Config, a *Assignment, lanes map[change.TableName]*state.Lane, halt *change.Problem) (tables []TableStatus) {
	names := slices.Collect(maps.Keys(lanes))
	if a != nil {
		names = append(names, a.Names()...)
	}
	slices.SortFunc(names, CompareNames)
	for _, name := range slices.Compact(names) {
		l := cmp.Or(lanes[name], &state.Lane{Name: name})
		var sources []Source
		var hollow []change.TableName
		if a != nil {
			sources, hollow = a.Lanes[name], a.hollow
		} else {
			for _, f := range l.Flows {
				sources = append(sources, Source{Table: f.Table, Problem: f.Stopped})
			}
		}
		if len(sources) > 0 {
			tables = append(tables, reportLane(cfg, l, sources, halt)...)
		} else {
			tables = append(tables, reportGone(cfg, l, hollow)...)
		}
	}
	return tables
}

func reportLane(cfg *config.Config, l *state.Lane, sources []Source, halt *change.Problem) (tables []TableStatus) {
	flows := map[uint32]*state.Flow{}
	for _, f := range l.Flows {
		flows[f.Table.OID] = f
	}
	byRoot := map[change.TableName][]Source{}
	for _, s := range sources {
		root := s.Table.RootName()
		byRoot[root] = append(byRoot[root], s)
	}
	shared := laneNotes(l, sources)
	for _, root := range slices.SortedFunc(maps.Keys(byRoot), CompareNames) {
		t := TableStatus{Source: root.String(), Sink: l.Name.String(), SinkName: l.Name, Altered: l.Altered}
		t.judge(cfg, l, byRoot[root], flows, halt)
		if m := byRoot[root][0].Mapping; m != nil && len(m.LeftOut) > 0 {
			t.Notes = append(t.Notes, "the projection leaves out "+words.Some(m.LeftOut))
		}
		t.Notes = append(t.Notes, shared...)
		tables = append(tables, t)
	}
	return tables
}

// reportGone is for a lane that has no source left.
func reportGone(cfg *config.Config, l *state.Lane, hollow []change.TableName) (tables []TableStatus) {
	for _, name := range GoneSources(cfg, l) {
		t := TableStatus{Source: name.String(), Sink: l.Name.String(), SinkName: l.Name, State: Stopped, Gone: true,
			Reason: "the source table was dropped or renamed, and its rows stay" + pruneFix}
		switch {
		case l.Prune && l.Problem == nil:
			t.State, t.Gone, t.Reason = Copying, false, "removing the rows that the source no longer has"
		case slices.Contains(hollow, name):
			t.State, t.Gone, t.Reason = Differs, false, "the sink keeps the rows of its dropped or detached partitions, and it has no other"+pruneFix
		}
		tables = append(tables, t)
	}
	return tables
}

// GoneSources names the former sources of a lane that has none, if the file still routes them to it.
func GoneSources(cfg *config.Config, l *state.Lane) (gone []change.TableName) {
	lineages := slices.Clone(l.History.Sources)
	for _, f := range l.Flows {
		lineages = append(lineages, f.Table.Names())
	}
	for _, names := range lineages {
		if routes(cfg, names, l.Name) && !slices.Contains(gone, names[0]) {
			gone = append(gone, names[0])
		}
	}
	return gone
}

func (t *TableStatus) judge(cfg *config.Config, l *state.Lane, sources []Source, flows map[uint32]*state.Flow, halt *change.Problem) {
	problem := halt
	var copying string
	var faults []string
	own := map[uint32]bool{}
	var progress Progress
	for _, s := range sources {
		f := flows[s.Table.OID]
		problem, own[s.Table.OID] = cmp.Or(problem, s.Problem), true
		switch {
		case f != nil && f.Stopped != nil && s.Caution != nil && *f.Stopped == *s.Caution:
			problem = cmp.Or(problem, f.Stopped)
			continue
		case f == nil || !f.Active():
			copying = cmp.Or(copying, "its copy has not begun")
			continue
		case f.Copy.Due():
			copying = cmp.Or(copying, f.Copy.Reason)
		case f.Uncopied:
			faults = append(faults, "scan.startup.mode left its existing rows out. Fix: walrock resync")
		}
		progress.Rows, progress.TotalBytes = progress.Rows+f.Copy.Rows, progress.TotalBytes+f.Copy.Bytes
		progress.Bytes += int64(float64(f.Copy.Bytes) * float64(f.Copy.Next) / float64(max(f.Copy.Pages, 1)))
		for _, o := range f.Outputs {
			if o.Encoding == "" && (l.Target.Column(o.Name) == nil || !l.Target.Column(o.Name).Generated) {
				faults = append(faults, fmt.Sprintf("the sink has no column fit for %s. Fix: let schema.change.behavior and the include and exclude lists follow the change", o.Name))
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(l.Unfit)) {
		if u := l.Unfit[key]; own[u.Source] {
			t.SetAside = append(t.SetAside, SetAside{strings.TrimPrefix(key, "!"), u.Column, u.Reason, u.Fix})
		}
	}
	if len(t.SetAside) > 0 {
		first := t.SetAside[0]
		faults = append(faults, fmt.Sprintf("%s set aside; column %s: %s. Fix: %s", words.Count(int64(len(t.SetAside)), "row is", "rows are"), first.Column, first.Reason, first.Fix))
	}
	slices.Sort(faults)
	faults = append(slices.Compact(faults), laneFaults(cfg, l)...)
	switch problem = cmp.Or(problem, l.Problem); {
	case problem != nil:
		t.State, t.Reason = Stopped, problem.Error()
	case copying != "" || l.Check != state.CheckNothing || l.Building() || l.CatchingUp || len(l.Steps) > 0:
		t.State, t.Reason = Copying, cmp.Or(copying, finishing(l))
		if progress.TotalBytes > 0 {
			t.Progress = &progress
		}
	case len(faults) > 0:
		t.State, t.Reason = Differs, strings.Join(faults, "; ")
	default:
		t.State = Live
	}
	if l.Waiting != "" && t.State != Stopped {
		t.Reason = strings.TrimPrefix(t.Reason+"; waiting for "+l.Waiting, "; ")
	}
}

func finishing(l *state.Lane) string {
	switch {
	case len(l.Steps) > 0:
		return "following a schema change"
	case l.Check == state.CheckValues:
		return "comparing every row with the source, while changes flow"
	case l.Check == state.CheckKeys:
		return "looking for rows that the source no longer has"
	}
	return "catching up with the changes made during the copy"
}

const pruneFix = ". Fix: walrock resync --prune removes them"

func laneFaults(cfg *config.Config, l *state.Lane) (faults []string) {
	h := l.History
	switch {
	case len(h.Sources) > 0:
		names := make([]string, len(h.Sources))
		for i, lineage := range h.Sources {
			names[i] = lineage[len(lineage)-1].String()
		}
		faults = append(faults, "the sink keeps the rows of dropped or detached "+words.Some(names)+pruneFix)
	case h.Truncated:
		faults = append(faults, "the sink keeps rows from before a TRUNCATE"+pruneFix)
	case h.Rows > 0:
		faults = append(faults, "the sink keeps "+words.Count(h.Rows, "extra row", "extra rows")+" that the source lacks"+pruneFix)
	}
	if l.Collisions > 0 {
		faults = append(faults, words.Count(l.Collisions, "key is", "keys are")+" shared by several source rows, which overwrite each other. Fix: "+separate)
	}
	if skip := cfg.Source.Skip; skip.Insert || skip.Update || skip.Delete {
		faults = append(faults, "debezium.skipped.operations leaves changes out")
	}
	return faults
}

const separate = `make the key unique in a transform, such as projection: \*, __schema_name__, __table_name__ with these two added to primary-keys`

func laneNotes(l *state.Lane, sources []Source) (notes []string) {
	if len(l.History.Columns) > 0 {
		notes = append(notes, "the sink keeps columns that no source feeds: "+words.Some(l.History.Columns))
	}
	if len(l.History.Tables) > 0 {
		notes = append(notes, "left over from a change of key, for an administrator to drop: "+words.Some(l.History.Tables))
	}
	if slices.ContainsFunc(sources, func(s Source) bool { return s.Mapping != nil && s.Mapping.SoftDelete }) {
		notes = append(notes, "the sink keeps soft-deleted rows")
	}
	if colliding := Colliding(sources, l.Target); len(colliding) > 0 {
		notes = append(notes, CollisionRisk(colliding).Error())
	}
	return notes
}
