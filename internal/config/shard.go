package config

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"

	"walrock/internal/change"
)

// maxShards keeps a mistyped count from asking PostgreSQL for thousands of slots.
const maxShards = 64

// Shard is one of several pipelines that share a file. The zero Shard is the only one.
type Shard struct {
	Index, Count int
	// Family is the file's own slot.name.
	Family string
}

// Shard returns the settings of the shard with an index from zero, which has its own slot and state.
func (c *Config) Shard(index, count int) (*Config, error) {
	if count < 1 || count > maxShards || index < 0 || index >= count {
		return nil, fmt.Errorf("there is no shard %d/%d: give I/N, with N from 1 to %d and I from 0 to N-1", index, count, maxShards)
	}
	shard := *c
	shard.Source.Shard, shard.Source.Slot = Shard{index, count, c.Source.Family()}, c.Source.Family()
	if count > 1 {
		shard.Source.Slot += fmt.Sprintf("_%dof%d", index, count)
	}
	if len(shard.Source.Slot) > maxNameBytes {
		return nil, fmt.Errorf("the slot name %s is longer than %d characters: shorten source.slot.name", shard.Source.Slot, maxNameBytes)
	}
	return &shard, nil
}

// Family is the file's own slot.name, which all of its shards' slots start with.
func (s *Source) Family() string { return cmp.Or(s.Shard.Family, s.Slot) }

// Owns reports whether a sink table is in the shard's share. Saved state depends on this staying as it is.
func (s Shard) Owns(sink change.TableName) bool {
	if s.Count <= 1 {
		return true
	}
	sum := sha256.Sum256([]byte(sink.Schema + "\x00" + sink.Name))
	return binary.BigEndian.Uint64(sum[:])%uint64(s.Count) == uint64(s.Index)
}
