package plan

import (
	"maps"
	"slices"

	"walrock/internal/change"
	"walrock/internal/config"
	"walrock/internal/postgres"
	"walrock/internal/state"
)

const haltFix = "if this is the right server, run walrock resync --all to make StarRocks equal to it; " +
	"if this is a second pipeline, give it another source.slot.name"

// Diverged is the halt for a server whose history is not the one that was followed.
func Diverged() *change.Problem {
	return change.Problemf("PostgreSQL no longer has changes that StarRocks was given, as after a restore or a failover that lost commits").Fixf(haltFix)
}

// Halt says why nothing may be loaded from this cluster until a resync. It is nil if all is well.
func Halt(saved *state.Pipeline, cluster postgres.Cluster, database string) *change.Problem {
	switch {
	case saved == nil:
		return nil
	case saved.SystemID != cluster.SystemID || saved.Database != database:
		return change.Problemf("the saved state is of database %s in cluster %s, and this is %s in cluster %s", saved.Database, saved.SystemID, database, cluster.SystemID).Fixf(haltFix)
	case cluster.Position < saved.Reached, cluster.Timeline != saved.Timeline && cluster.Forks[saved.Timeline] < saved.Reached:
		return Diverged()
	}
	return saved.Halt
}

// Gap reports whether changes after the saved position can no longer be had from the slot.
func Gap(saved *state.Pipeline, slot postgres.Slot) bool {
	return !slot.Exists || slot.Lost || slot.Confirmed > saved.Oldest()
}

// Start is what a new owner has found.
type Start struct {
	Config  *config.Config
	Cluster postgres.Cluster
	// Slot is the slot's confirmed position, and NewSlot means that this owner made it.
	Slot    change.LSN
	NewSlot bool
	// Tables are the sink tables that the file calls for.
	Tables []change.TableName
	// Succeeds means that shards of another count have run, whose lanes Inherit will bring.
	Succeeds bool
}

// Resume changes the saved records to those that the new owner starts from, with
// each lane's Position set. It says what it found, if that is worth telling.
// A halt must have been lifted before.
func Resume(saved *state.Saved, s Start) (finding string) {
	before := saved.Pipeline
	next := &state.Pipeline{SystemID: s.Cluster.SystemID, Timeline: s.Cluster.Timeline, Database: s.Config.Source.Database, Publication: s.Config.Source.Publication, Reached: s.Slot}
	saved.Pipeline = next
	switch {
	case before == nil && s.Succeeds:
		return "the number of shards has changed, so this one takes over its share of the tables"
	case before == nil:
		return open(saved, s)
	case Halt(before, s.Cluster, next.Database) != nil:
		for _, l := range saved.Lanes {
			// OIDs and positions of the other history mean nothing here.
			l.Flows, l.Unfit, l.Position, l.From, l.Opening, l.Check = nil, nil, s.Slot, 0, "", state.CheckKeys
		}
		return "starting over from this server, as asked"
	case s.NewSlot || Gap(before, postgres.Slot{Exists: true, Confirmed: s.Slot}):
		for _, l := range saved.Lanes {
			l.Position = s.Slot
			RecopyAll(l, "the slot was lost, dropped or moved")
		}
		return "the slot does not reach back to the saved position, so every table is copied again"
	}
	// The stream will show the last transaction again, unless the slot has passed it or another publication leaves it out.
	if next.Reached = before.Reached; before.LastCommit >= s.Slot && before.Publication == next.Publication {
		next.LastCommit, next.LastXID = before.LastCommit, before.LastXID
	}
	for _, l := range saved.Lanes {
		if l.Position = before.Position(l); failedOver(before, s.Cluster) {
			l.Check = state.CheckValues
			finding = "PostgreSQL has failed over, so every table is compared while its changes flow"
		}
	}
	// A lane that has not opened is still at the start. If the file was corrected for it, its successors open in the same way.
	for _, l := range slices.Collect(maps.Values(saved.Lanes)) {
		if l.Opening != "" {
			addLanes(saved, s.Tables, state.Lane{Opening: l.Opening, Position: l.Position, From: l.From})
		}
	}
	return finding
}

// failedOver reports whether changes may have been loaded after the last save, and lost with an old primary.
func failedOver(saved *state.Pipeline, cluster postgres.Cluster) bool {
	return saved.Timeline != cluster.Timeline && !saved.StandbysFirst
}

// Inherit adds to a shard's records, after Resume, its share of the lanes of a shard of another count.
func Inherit(saved, from *state.Saved, s Start) *change.Problem {
	if from.Pipeline == nil { // another shard has just removed it
		return nil
	}
	if halt := Halt(from.Pipeline, s.Cluster, s.Config.Source.Database); halt != nil {
		return change.Problemf("%s", halt.Cause).Fixf("run with the earlier number of shards and run walrock resync --all, then change the number")
	}
	for name, l := range from.Lanes {
		l = l.Clone()
		l.Position = from.Pipeline.Position(l)
		if own := saved.Lanes[name]; !s.Config.Source.Shard.Owns(name) || own != nil && own.Position > l.Position {
			continue
		}
		if l.Position < s.Slot {
			l.Position = s.Slot
			RecopyAll(l, "the number of shards changed, and the new slot does not reach back to the saved position")
		} else if failedOver(from.Pipeline, s.Cluster) {
			l.Check = state.CheckValues
		}
		for _, request := range from.Requests {
			if request.Names(name) {
				Obey(l, request)
			}
		}
		saved.Lanes[name] = l
	}
	return nil
}

// open makes the lanes of a pipeline that has never run.
func open(saved *state.Saved, s Start) (finding string) {
	var opening state.Opening
	var from change.LSN
	switch mode := s.Config.Source.Startup; {
	case mode == config.StartLatestOffset:
		opening, from = state.StreamOnly, s.Cluster.Position
	case mode == config.StartCommittedOffset:
		opening = state.StreamOnly
	case !s.NewSlot:
		opening, finding = state.Adopt, "the slot exists and there is no saved state, so filled tables are taken over without a copy"
	}
	addLanes(saved, s.Tables, state.Lane{Opening: opening, Position: s.Slot, From: from})
	return finding
}

func addLanes(saved *state.Saved, names []change.TableName, like state.Lane) {
	for _, like.Name = range names {
		if saved.Lanes[like.Name] == nil {
			saved.Lanes[like.Name] = like.Clone()
		}
	}
}
