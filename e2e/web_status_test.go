package e2e

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"walrock/internal/testbed"
)

// startWithPage starts walrock on a free port, and returns its page's address.
func startWithPage(bed *testbed.Bed) (url string) {
	process := bed.Start("--listen", "127.0.0.1:0")
	bed.Await(func(context.Context) error {
		found := regexp.MustCompile(`status page.* url=(\S+)\n`).FindStringSubmatch(process.Output())
		if found == nil {
			return errors.New("the page's address has not been logged")
		}
		url = found[1]
		return nil
	})
	return url
}

// pageServes waits until the status line and body at url have each fragment, and returns them.
func pageServes(bed *testbed.Bed, url string, fragments ...string) (text string) {
	bed.Await(func(context.Context) error {
		answer, err := http.Get(url)
		if err != nil {
			return err
		}
		defer answer.Body.Close()
		body, err := io.ReadAll(answer.Body)
		text = fmt.Sprintf("%s\n%s", answer.Status, body)
		return errors.Join(err, bed.Contains(url, text, fragments))
	})
	return text
}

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
