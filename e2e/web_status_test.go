package e2e

import (
	"strings"
	"testing"

	"walrock/internal/testbed"
)

func TestPageMetricsAndProbesFollowThePipeline(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, testbed.Options{Proxies: true})
	bed.Exec(`CREATE TABLE t (id text PRIMARY KEY, day date);
		INSERT INTO t VALUES ('a', NULL), ('b', NULL);`)
	owner := startWithPage(bed)
	first := bed.Process
	bed.Equal()
	bed.Exec(`ALTER TABLE t ADD COLUMN coupon int;
		INSERT INTO t VALUES ('c', NULL, 1);`)
	pageServes(bed, owner+"/readyz", "200 OK", "streaming")
	pageServes(bed, owner+"/metrics", `walrock_rows_total{kind="copied",slot="${slot}",table="${sink}.t"} 2`,
		`walrock_rows_total{kind="streamed",slot="${slot}",table="${sink}.t"} 1`, `walrock_tables{slot="${slot}",state="live"} 1`)
	pageServes(bed, owner+"/page/data.json", "The table is live", "coupon")

	bed.Exec(`INSERT INTO t VALUES ('private-key', '4321-03-15 BC');`)
	shown := pageServes(bed, owner+"/page/data.json", "1 table differs", "column day") +
		pageServes(bed, owner+"/metrics", `walrock_table_set_aside_rows{slot="${slot}",source="public.t",table="${sink}.t"} 1`)
	for _, secret := range append([]string{"private-key", "4321-03"}, testbed.Passwords...) {
		if strings.Contains(shown, secret) {
			t.Errorf("%q is shown in:\n%s", secret, shown)
		}
	}
	bed.Exec("DELETE FROM t WHERE day IS NOT NULL;")

	standby := startWithPage(bed)
	pageServes(bed, standby+"/readyz", "200 OK", "standby")
	first.Kill()
	pageServes(bed, standby+"/readyz", "200 OK", "streaming")

	bed.Links.Source.Down()
	pageServes(bed, standby+"/readyz", "503", "retrying")
	pageServes(bed, standby+"/healthz", "200 OK")
	pageServes(bed, standby+"/page/data.json", "Not replicating")
	bed.Links.Source.Heal()
	pageServes(bed, standby+"/page/data.json", "The table is live")
	bed.Equal()
	bed.Stop()
}
