package config

import "time"

// Sink is the StarRocks side.
type Sink struct {
	QueryAddresses []string // host:port of each front end's MySQL protocol
	LoadURLs       []string // http://host:port or https://host:port, with no path
	User           string
	Password       Secret
	TLS            TLS // Mode is for queries; RootCert also serves https load URLs
	Backends       BackendOverride

	FlushInterval       time.Duration
	ConnectTimeout      time.Duration
	SocketTimeout       time.Duration // zero is none
	ContinueTimeout     time.Duration // the wait for "100 Continue"
	LoadTimeout         time.Duration // Stream Load's timeout header, in whole seconds
	SchemaChangeTimeout time.Duration

	Headers     map[string]string // extra Stream Load headers, by lower-case name
	LabelPrefix string            // empty when unset
	IOThreads   int               // loads at once; zero when unset
	Compression Compression

	Buckets         int               // zero when unset
	TableProperties map[string]string // by lower-case name
	StateDatabase   string            // empty when unset
	Unfit           Unfit
}

// BackendOverride replaces the back-end addresses that a front end redirects loads to.
type BackendOverride struct {
	All   string            // one host:port for every back end
	Pairs map[string]string // from host:port, in lower case, to host:port
}

// Compression is how the bodies of loads are compressed.
type Compression string

// The compressions, as Stream Load's header spells them.
const (
	CompressNone Compression = "none"
	CompressLZ4  Compression = "lz4_frame"
	CompressZstd Compression = "zstd"
	CompressGzip Compression = "gzip"
)

// Unfit says what happens to a value that its StarRocks column cannot hold exactly.
type Unfit struct {
	Action   UnfitAction // for what is neither rounded nor truncated
	Round    bool
	Truncate bool
	MaxRows  int // the most rows of one table that may be set aside
}

// UnfitAction is the fate of a value that does not fit.
type UnfitAction string

// The actions.
const (
	UnfitSetAside UnfitAction = "set-aside"
	UnfitNull     UnfitAction = "null"
)
