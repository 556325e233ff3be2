package config

import "time"

// Config is a whole pipeline file, with defaults filled in.
type Config struct {
	Source     Source
	Sink       Sink
	Routes     []Route
	Transforms []Transform
	Schema     SchemaPolicy
	Pipeline   Pipeline
	// Ignored lists the options that have no meaning for walrock, in file order.
	Ignored []Ignored
}

// Ignored is an option that was accepted and has no effect.
type Ignored struct {
	Position
	Reason string `json:"reason"`
}

func (i Ignored) String() string { return i.Position.String() + ": " + i.Reason }

// Pipeline holds the settings of the process as a whole.
type Pipeline struct {
	Name        string
	Parallelism int            // copy workers; zero when unset
	Zone        *time.Location // never nil
	ZoneStated  bool
	Memory      int64  // the budget for rows in flight, in bytes
	TempDir     string // empty for the system's, as os.CreateTemp takes it
	// FirstRouteOnly is route-mode FIRST_MATCH. Targets heeds it.
	FirstRouteOnly bool
}

// TLS says how a connection is protected. The files are PEM, and are not opened here.
type TLS struct {
	Mode        SSLMode
	RootCert    string
	Cert        string
	Key         string
	KeyPassword Secret
}

// SSLMode is spelled as PostgreSQL's sslmode, for both databases.
type SSLMode string

// The modes. SSLPrefer is the default, and only the source has SSLAllow.
const (
	SSLDisable    SSLMode = "disable"
	SSLAllow      SSLMode = "allow"
	SSLPrefer     SSLMode = "prefer"
	SSLRequire    SSLMode = "require"
	SSLVerifyCA   SSLMode = "verify-ca"
	SSLVerifyFull SSLMode = "verify-full"
)

func defaults() *Config {
	return &Config{
		Source: Source{
			Port:              5432,
			Publication:       "dbz_publication",
			ManagePublication: true,
			TLS:               TLS{Mode: SSLPrefer},
			ConnectTimeout:    30 * time.Second,
			Startup:           StartInitial,
			MaxBlockedWAL:     4 << 30,
		},
		Sink: Sink{
			FlushInterval:       time.Second,
			ConnectTimeout:      30 * time.Second,
			ContinueTimeout:     30 * time.Second,
			LoadTimeout:         600 * time.Second,
			SchemaChangeTimeout: 30 * time.Minute,
			Headers:             map[string]string{},
			TableProperties:     map[string]string{},
			Compression:         CompressNone,
			Unfit:               Unfit{Action: UnfitSetAside, MaxRows: 1000},
		},
		Schema:   SchemaPolicy{Behavior: Lenient},
		Pipeline: Pipeline{Name: "walrock", Zone: time.UTC, Memory: 128 << 20},
	}
}
