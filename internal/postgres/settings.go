package postgres

import (
	"context"
	"regexp"

	"walrock/internal/change"
)

// Settings are the server's settings and our role's rights, as far as replication depends on them.
type Settings struct {
	Standby             bool
	WALLevel            string
	FreeSlots           int
	FreeSenders         int
	SynchronousStandbys string
	// StandbysFirst means that no change is streamed before the standbys have it,
	// so that a failover cannot lose one that walrock has loaded.
	StandbysFirst bool
	// UnboundedRetention means that nothing limits the WAL that a slot keeps.
	UnboundedRetention bool
}

// Settings reads them.
func (s *Source) Settings(ctx context.Context) (v Settings, err error) {
	err = s.queryRow(ctx, `SELECT pg_is_in_recovery(), current_setting('wal_level'),
		current_setting('max_replication_slots')::int - (SELECT count(*) FROM pg_replication_slots),
		current_setting('max_wal_senders')::int - (SELECT count(*) FROM pg_stat_replication),
		current_setting('synchronous_standby_names'),
		coalesce(current_setting('synchronized_standby_slots', true), '') <> ''
			AND `+s.since(v17, `EXISTS (SELECT FROM pg_replication_slots WHERE slot_name = $1 AND failover)`, `$1::text IS NULL`)+`,
		coalesce(current_setting('max_slot_wal_keep_size', true), '-1') = '-1'`, []any{s.options.Slot},
		&v.Standby, &v.WALLevel, &v.FreeSlots, &v.FreeSenders, &v.SynchronousStandbys, &v.StandbysFirst, &v.UnboundedRetention)
	return v, err
}

// enrolsUs finds a name in synchronous_standby_names that walrock's stream answers to.
var enrolsUs = regexp.MustCompile(`(?i)(^|[\s,(])"?(\*|walrock)"?($|[\s,)])`)

// Problems lists the settings under which walrock cannot run.
func (v Settings) Problems() (problems []*change.Problem) {
	if v.Standby {
		problems = append(problems, change.Problemf("this PostgreSQL server is a standby").Fixf("give the primary's address in source.hostname"))
	}
	if v.WALLevel != "logical" {
		problems = append(problems, change.Problemf("wal_level is %s", v.WALLevel).
			Fixf("ALTER SYSTEM SET wal_level = logical; and restart PostgreSQL (RDS and Aurora: rds.logical_replication = 1; Cloud SQL: cloudsql.logical_decoding = on)"))
	}
	if enrolsUs.MatchString(v.SynchronousStandbys) {
		problems = append(problems, change.Problemf("synchronous_standby_names = %s makes walrock a synchronous standby, so commits would wait for it while it waits for them", literal(v.SynchronousStandbys)).
			Fixf("list the real standbys by name: ALTER SYSTEM SET synchronous_standby_names = 'standby1'; SELECT pg_reload_conf();"))
	}
	return problems
}
