package starsim

import (
	"encoding/json"
	"net/http"
	"slices"
	"time"

	"walrock/internal/starsim/cluster"
)

// CountsPath is where the front end's HTTP port serves Counts as JSON. StarRocks has no such path.
const CountsPath = "/_starsim/counts"

// Commit is a committed Stream Load: Time, DB, Table, Label, Rows and Bytes.
type Commit = cluster.Commit

// Count sums a table's committed Stream Loads. Rows includes deletes and repeats, and Bytes is
// the size of the bodies as they were sent.
type Count struct {
	Rows        int       `json:"rows"`
	Loads       int       `json:"loads"`
	Bytes       int       `json:"bytes"`
	FirstCommit time.Time `json:"first_commit"`
	LastCommit  time.Time `json:"last_commit"`
}

// Commits returns every committed Stream Load, oldest first.
func (s *Simulator) Commits() []Commit {
	s.cluster.Lock()
	defer s.cluster.Unlock()
	return slices.Clone(s.cluster.Commits)
}

// Counts sums Commits by "database.table".
func (s *Simulator) Counts() map[string]Count {
	counts := map[string]Count{}
	for _, c := range s.Commits() {
		name := c.DB + "." + c.Table
		sum := counts[name]
		if sum.Loads == 0 {
			sum.FirstCommit = c.Time
		}
		counts[name] = Count{sum.Rows + c.Rows, sum.Loads + 1, sum.Bytes + c.Bytes, sum.FirstCommit, c.Time}
	}
	return counts
}

func (s *Simulator) withCounts(frontend http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != CountsPath {
			frontend(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(s.Counts()) // the client may have gone
	}
}
