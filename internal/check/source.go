package check

import (
	"context"
	"fmt"
	"slices"

	"walrock/internal/change"
	"walrock/internal/connect"
	"walrock/internal/plan"
	"walrock/internal/postgres"
	"walrock/internal/words"
)

// checkSource checks the server, the role and the slot, and reads the catalog.
func (c *checker) checkSource(ctx context.Context) {
	source, err := connect.Source(ctx, c.cfg)
	if err != nil {
		problem := *plan.AsProblem(err)
		if problem.Fix == "" {
			problem.Fix = "check that PostgreSQL runs and listens at " + c.cfg.Source.Address() + ", or correct source.hostname and source.port"
		}
		c.add(Error, Postgres, &problem)
		return
	}
	c.source, c.Postgres = source, fmt.Sprintf("%d.%d", source.Version()/10000, source.Version()%10000)
	if problem := sourceRelease(source.Version()); problem != nil {
		c.add(Warning, Postgres, problem)
	}
	settings, err := source.Settings(ctx)
	if c.failed(Postgres, err) {
		return
	}
	for _, problem := range settings.Problems() {
		c.add(Error, Postgres, problem)
	}
	if settings.Standby { // it has no WAL position of its own, which the other queries ask for
		return
	}
	c.checkSlot(ctx, settings)
	c.checkSender(ctx, settings)
	if catalog, err := source.Catalog(ctx, plan.Selector(c.cfg)); !c.failed(Postgres, err) {
		c.catalog = catalog
	}
}

func (c *checker) checkSlot(ctx context.Context, settings postgres.Settings) {
	var err error
	c.slot, err = c.source.Slot(ctx)
	c.failed(Postgres, err)
	c.siblings, err = c.source.Siblings(ctx)
	c.failed(Postgres, err)
	if c.needsSlot() && settings.FreeSlots <= 0 {
		c.add(Error, Postgres, change.Problemf("no replication slot is free").
			Fixf("raise max_replication_slots and restart PostgreSQL, or drop a slot in pg_replication_slots that nothing uses"))
	}
	if c.slot.Exists && c.slot.HolderPID == 0 && !c.slot.Lost {
		c.addf(Note, Postgres, "no process holds slot %s, which keeps %s of WAL", c.cfg.Source.Slot, words.Size(c.slot.Retained))
	}
	if settings.UnboundedRetention {
		fix := "ALTER SYSTEM SET max_slot_wal_keep_size = '50GB'; SELECT pg_reload_conf(); with a size that the disk can spare. Past it, the tables are copied again"
		if c.source.Version() < 130000 {
			fix = "alert on the retained WAL, and run walrock teardown if you give the pipeline up"
		}
		c.add(Warning, Postgres, change.Problemf("nothing limits the WAL that a slot keeps, so a pipeline that is down for long can fill the disk").Fixf("%s", fix))
	}
}

// needsSlot is false too when the file as a whole is checked and its shards have slots.
func (c *checker) needsSlot() bool {
	return !c.slot.Exists && (c.cfg.Source.Shard.Count > 0 || len(c.siblings) == 0)
}

// checkSender opens a replication connection, which tries the role's right, pg_hba.conf and any pooler.
func (c *checker) checkSender(ctx context.Context, settings postgres.Settings) {
	if settings.FreeSenders <= 0 {
		level := Error
		if slices.ContainsFunc(c.siblings, func(s postgres.Sibling) bool { return s.Active }) {
			level = Warning
		}
		c.add(level, Postgres, change.Problemf("no WAL sender is free; walrock run needs one, and each other verb one for a moment").Fixf("raise max_wal_senders and restart PostgreSQL"))
		c.addf(Unchecked, Postgres, "the role's right to replicate, until a WAL sender is free")
	} else if cluster, err := c.source.Cluster(ctx); !c.failed(Postgres, err) {
		c.cluster = &cluster
	}
}
