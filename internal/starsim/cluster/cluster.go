// Package cluster is the state of the simulated cluster: catalog, accounts, transactions and
// schema-change jobs.
//
// One lock guards all of it. Callers hold it around every use of this package, except where a
// comment says otherwise; what runs on a timer takes it for itself.
package cluster

import (
	"sync"
	"time"
)

// Version is what the cluster reports as its release.
const Version = "3.5.0-starsim"

// RepeatedKeys says what becomes of a key that one load holds more than once.
type RepeatedKeys uint8

// The ways to treat a repeated key.
const (
	LastWins      RepeatedKeys = iota // as on a shared-nothing cluster
	DeletesWin                        // as on a shared-data cluster
	RejectRepeats                     // the load fails
)

// Config is what can be chosen about a cluster.
type Config struct {
	Discard      bool
	RepeatedKeys RepeatedKeys
	JobDuration  time.Duration
	Backends     int
}

// Cluster is everything that the front end and the back end know.
type Cluster struct {
	sync.Mutex
	Config
	Databases map[string]*Database
	Users     map[string]*Account
	Roles     map[string]*Account
	Commits   []Commit
	Down      bool
	jobsHeld  bool
	lastID    int
	lastTxn   int
}

// Database holds tables, and the transactions and jobs that it remembers.
type Database struct {
	Name   string
	Tables map[string]*Table
	Labels map[string]*Txn // the newest transaction of each label
	Jobs   []*Job
	// Redirected holds the labels for which the front end has chosen a back end.
	Redirected map[string]bool
}

// New returns an empty cluster, with the user root and no password.
func New(config Config) *Cluster {
	return &Cluster{
		Config:    config,
		Databases: map[string]*Database{},
		Users:     map[string]*Account{"root": {Name: "root", Super: true}},
		Roles:     map[string]*Account{},
		lastID:    10100,
	}
}

// NewID returns an id for a table, a partition or a job.
func (c *Cluster) NewID() int {
	c.lastID++
	return c.lastID
}

// AddDatabase creates a database.
func (c *Cluster) AddDatabase(name string) {
	c.Databases[name] = &Database{Name: name, Tables: map[string]*Table{}, Labels: map[string]*Txn{}, Redirected: map[string]bool{}}
}

// Do runs f under the lock, which the caller must not hold.
func (c *Cluster) Do(f func()) {
	c.Lock()
	defer c.Unlock()
	f()
}

func (c *Cluster) after(d time.Duration, f func()) *time.Timer {
	return time.AfterFunc(d, func() { c.Do(f) })
}
