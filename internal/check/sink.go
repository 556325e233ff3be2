package check

import (
	"context"
	"errors"

	"walrock/internal/change"
	"walrock/internal/connect"
	"walrock/internal/plan"
	"walrock/internal/starrocks"
	"walrock/internal/state"
)

// checkBackends tries the nodes that loads are redirected to.
func (c *checker) checkBackends(ctx context.Context) {
	count, err := c.sink.Backends(ctx)
	if c.failed(StarRocks, err) {
		return
	}
	if c.backends = count.Total; count.Online < count.Total {
		c.add(Warning, StarRocks, change.Problemf("only %d of %d back ends are online", count.Online, count.Total).Fixf("SHOW BACKENDS; says which are not"))
	}
	databases := plan.StateDatabases(c.cfg, c.assignment)
	if len(databases) == 0 { // the source's tables are not known, but most routes do not depend on them
		targets, _ := c.cfg.Targets(change.TableName{Schema: "public", Name: "t"})
		databases = []string{append(targets, change.TableName{Schema: "public"})[0].Schema}
	}
	backends, err := c.sink.ProbeBackends(ctx, state.Table(databases[0]).Name)
	if class := starrocks.ClassOf(err); class == starrocks.Denied || class == starrocks.Missing {
		c.addf(Unchecked, StarRocks, "whether the back ends can be reached, until the user may load into database %s", databases[0])
		return
	}
	c.failed(StarRocks, err)
	for _, backend := range backends {
		if failure, failed := errors.AsType[*starrocks.Error](backend.Err); failed {
			c.add(Error, StarRocks, change.Problemf("back end %s, which loads are redirected to, cannot be reached: %s", backend.Address, failure.Cause).
				Fixf("open the way to it, or give an address that reaches it in sink.walrock.backend-address"))
		} else {
			c.failed(StarRocks, backend.Err)
		}
	}
}

func (c *checker) openSink(ctx context.Context) {
	sink, err := connect.Sink(c.cfg)
	if c.failed(StarRocks, err) {
		return
	}
	if c.StarRocks, err = sink.Version(ctx); c.failed(StarRocks, err) {
		_ = sink.Close() // it never connected
		return
	}
	c.sink = sink
	if level, problem := sinkRelease(c.StarRocks); problem != nil {
		c.add(level, StarRocks, problem)
	}
}

// checkState reads the state, and reports whether it is known to be there or not.
func (c *checker) checkState(ctx context.Context) (known bool) {
	if c.catalog == nil {
		return false
	}
	var systemID string
	if c.cluster != nil {
		systemID = c.cluster.SystemID
	}
	err := c.readState(ctx, plan.StateSearch(c.cfg, c.assignment, c.sink, systemID))
	if c.failed(StarRocks, err) || c.saved == nil || c.cluster == nil {
		return err == nil
	}
	now, err := c.source.Now(ctx)
	if c.failed(Postgres, err) {
		return true
	}
	c.cluster.Position = now.Position
	if halt := plan.Halt(c.saved.Pipeline, *c.cluster, c.cfg.Source.Database); halt != nil {
		c.add(Error, Postgres, halt)
	} else if plan.Gap(c.saved.Pipeline, c.slot) {
		c.add(Warning, Postgres, change.Problemf("slot %s was lost, dropped or moved, so changes have been missed", c.cfg.Source.Slot).Fixf("walrock run copies every table again"))
	}
	return true
}

func (c *checker) readState(ctx context.Context, search state.Search) (err error) {
	if c.Quick {
		c.store, c.saved, err = search.Head(ctx, c.cfg.Source.Slot)
		return err
	}
	if c.store, c.saved, err = search.Whole(ctx, c.cfg.Source.Slot); c.saved == nil {
		return err
	}
	witnessed, err := search.Lanes(ctx, plan.Witnesses(c.cfg, c.siblings))
	c.assignment.Guard(c.cfg, c.saved.Lanes, witnessed)
	return err
}
