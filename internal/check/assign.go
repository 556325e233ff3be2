package check

import (
	"context"
	"errors"

	"walrock/internal/change"
	"walrock/internal/config"
	"walrock/internal/plan"
	"walrock/internal/postgres"
	"walrock/internal/words"
)

// assign assigns the tables as if each fault of theirs were mended in turn, so that none hides the next.
func (c *checker) assign(ctx context.Context) {
	publication := &c.catalog.Publication
	for _, t := range c.catalog.Tables {
		if t.Selected && !t.Partitioned {
			c.liftRefusals(t)
		}
	}
	publication.Omits = nil
	first := plan.Assign(c.cfg, c.catalog)
	if len(first.Unpublished) > 0 && !publication.Exists {
		c.add(Error, Postgres, plan.MissingPublication(*publication, first))
	} else if len(first.Unpublished) > 0 {
		c.add(Error, Postgres, change.Problemf("publication %s lacks %s", publication.Name, named(first.Unpublished)).Fixf("%s", publication.AddStatement(first.Unpublished...)))
	}
	if len(first.Publish) > 0 {
		c.addf(Note, Postgres, "walrock run will add %s to publication %s", named(first.Publish), publication.Name)
	}
	var growing []uint32
	c.assignment = first
	for _, t := range c.catalog.Tables {
		if t.Membership == "" {
			t.Membership, c.assignment = "assumed", nil
		}
		if later := (change.TableName{Schema: t.Name.Schema, Name: t.Name.Name + "_later"}); t.Selected && (t.Partitioned || c.cfg.Source.Selects(later)) {
			growing = append(growing, t.OID)
		}
	}
	if c.assignment == nil {
		c.assignment = plan.Assign(c.cfg, c.catalog)
	}
	problems, err := c.source.LaterGrants(ctx, growing)
	c.failed(Postgres, err)
	for _, problem := range problems {
		c.add(Warning, Postgres, problem)
	}
}

func (c *checker) liftRefusals(t *postgres.Table) {
	publication := c.catalog.Publication
	for _, mend := range []func(){
		func() { t.Unlogged = false }, func() { t.SchemaUsable = true }, func() { t.Readable = true },
		func() { t.RowSecurity = false }, func() { publication.Omits = nil },
	} {
		problem := t.Refusal(publication, c.cfg.Source.User)
		if problem == nil {
			return
		}
		c.add(Error, Tables, problem)
		c.unreadable[t.OID] = true
		mend()
	}
}

func named(tables []*postgres.Table) string {
	names := make([]change.TableName, len(tables))
	for i, t := range tables {
		names[i] = t.Name
	}
	return words.Some(names)
}

// checkRules reports the rules that suit no table. One that hides a column is an error until the
// pipeline has run: after that, the column may simply have been dropped.
func (c *checker) checkRules(stateKnown bool) {
	neverRan := c.saved == nil && (stateKnown && len(c.siblings) <= 1 || len(c.siblings) == 0)
	errs := map[config.Problem]bool{}
	for _, rule := range c.assignment.BadRules {
		errs[rule] = true
	}
	for _, rule := range plan.UnmatchedColumns(c.cfg, c.catalog) {
		errs[rule] = neverRan
	}
	nothingSelected := len(c.catalog.Tables) == 0
	for _, rule := range plan.Unmatched(c.cfg, c.catalog) {
		errs[rule] = errs[rule] || nothingSelected && rule.Key == "source.tables"
	}
	if nothingSelected && len(errs) == 0 {
		c.add(Error, File, change.Problemf("tables.exclude leaves no table").Fixf("exclude fewer"))
	}
	for rule, isError := range errs {
		level := Warning
		if isError {
			level = Error
		}
		c.add(level, File, errors.New(rule.String()))
	}
}
