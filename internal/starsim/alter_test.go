package starsim_test

import (
	"net/http"
	"strings"
	"testing"

	"walrock/internal/starsim"
)

// openLoad begins a load into d.t and returns the function that sends its body.
func (r *rig) openLoad(label, body string) func() loadReply {
	r.t.Helper()
	e := r.startLoad(label, len(body))
	if got, err := e.read(); err != nil || got.status != http.StatusContinue {
		r.t.Fatalf("got %+v and %v, want 100 Continue", got, err)
	}
	return func() loadReply {
		got, err := e.sendBody(body)
		return decode(r.t, got, err)
	}
}

func (r *rig) awaitJob(state string) {
	r.t.Helper()
	eventually(r.t, state, func() bool {
		return strings.Contains(r.rows("SHOW ALTER TABLE COLUMN FROM d ORDER BY JobId DESC LIMIT 1"), "|"+state+"|")
	})
}

func TestRowsFollowTheirColumns(t *testing.T) {
	r := startWith(t, starsim.Options{}, "a INT, b STRING")
	r.exec("INSERT INTO d.t VALUES (1, 1, '1.5')")
	r.exec(`ALTER TABLE d.t DROP COLUMN a; ALTER TABLE d.t ADD COLUMN a INT, ADD COLUMN c INT DEFAULT "7" AFTER id; ALTER TABLE d.t RENAME COLUMN b TO z`)
	r.want("SELECT id, c, z, a FROM d.t", "1|7|1.5|NULL")
	r.exec(`ALTER TABLE d.t MODIFY COLUMN z DECIMAL(5,2), MODIFY COLUMN c DOUBLE DEFAULT "7"`)
	r.awaitJob("FINISHED")
	r.want("SELECT * FROM d.t", "1|7|1.50|NULL")
}

func TestJobWaitsOnlyForEarlierLoads(t *testing.T) {
	r := startWith(t, starsim.Options{}, "v DATE")
	earlier := r.openLoad("earlier", `[{"id":1,"v":"2024-01-01"}]`)
	r.exec("ALTER TABLE d.t MODIFY COLUMN v DATETIME")
	r.awaitJob("WAITING_TXN")
	later := r.openLoad("later", `[{"id":2,"v":"2024-01-02 03:04:05"}]`)
	earlier()
	r.awaitJob("FINISHED")
	later()
	r.want("SELECT v FROM d.t", "2024-01-01 00:00:00; 2024-01-02 00:00:00")
}

func TestLoadOpenAcrossDDL(t *testing.T) {
	for ddl, want := range map[string][2]string{
		"TRUNCATE TABLE d.t":                           {"", ""},
		"INSERT OVERWRITE d.t VALUES (2, 2)":           {"2|2", ""},
		"ALTER TABLE d.t SWAP WITH u":                  {"", "1|1"},
		`ALTER TABLE d.t ADD COLUMN w INT DEFAULT "7"`: {"1|1|7", ""},
		"ALTER TABLE d.t DROP COLUMN v":                {"1", ""},
		"DROP TABLE d.t; CREATE TABLE d.t LIKE d.u":    {"", ""},
	} {
		t.Run(ddl, func(t *testing.T) {
			r := startWith(t, starsim.Options{}, "v INT")
			r.create("u", "v INT")
			finish := r.openLoad("a", `[{"id":1,"v":1}]`)
			r.exec(ddl)
			if reply := finish(); reply.Status != "Success" {
				t.Errorf("got %+v, want Success", reply)
			}
			r.want("SELECT * FROM d.t", want[0])
			r.want("SELECT * FROM d.u", want[1])
		})
	}
}

func TestPartitionsComeWithLoadsAndChangeOnTruncate(t *testing.T) {
	r := startWith(t, starsim.Options{}, "v INT")
	r.exec("CREATE TABLE d.p (at DATETIME) PRIMARY KEY (at) PARTITION BY date_trunc('month', at)" + oneReplica)
	r.wantLoad("Success", "a", `[{"at":"2024-01-02"},{"at":"2024-01-31"},{"at":"2024-02-01"}]`, "table", "p")
	partitions := func() [][]*string {
		sets, err := query(r.db, "SHOW PARTITIONS FROM d.p")
		must(t, err)
		if rows := sets[0].rows; len(rows) != 2 || *rows[0][1] != "p202401" || *rows[1][1] != "p202402" {
			t.Fatalf("got %s, want p202401 and p202402", flatten(rows))
		}
		return sets[0].rows
	}
	before := partitions()
	r.exec("TRUNCATE TABLE d.p")
	if id := *partitions()[0][0]; id == *before[0][0] {
		t.Errorf("the partition kept the id %s", id)
	}
}
