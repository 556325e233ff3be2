package testbed

import (
	"net/url"
	"strings"

	"walrock/internal/starsim"
)

// Simulate starts a simulated StarRocks inside this process.
func Simulate(options starsim.Options) (*Sink, error) {
	simulator, err := starsim.Start(options)
	if err != nil {
		return nil, err
	}
	sink := &Sink{QueryAddr: simulator.QueryAddr(), LoadAddr: simulator.HTTPAddr(), Simulator: simulator, login: url.User("root")}
	if sink.Admin, err = sink.open(""); err != nil {
		simulator.Close()
		return nil, err
	}
	return sink, nil
}

// Loads sums committed Stream Loads. Rows includes deletes.
type Loads struct{ Rows, Count, Bytes int64 }

// Loads sums the simulator's loads into every table of the site but walrock's own.
func (s *Site) Loads() (sum Loads) {
	for _, commit := range s.Sink.Simulator.Commits() {
		if commit.DB == s.SinkDatabase && !strings.HasPrefix(commit.Table, "_walrock") {
			sum = Loads{sum.Rows + int64(commit.Rows), sum.Count + 1, sum.Bytes + int64(commit.Bytes)}
		}
	}
	return sum
}
