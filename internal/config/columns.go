package config

import (
	"crypto"
	_ "crypto/md5" // these register the digests that a hash rule may name
	_ "crypto/sha1"
	_ "crypto/sha256"
	_ "crypto/sha3"
	_ "crypto/sha512"
	"errors"
	"regexp"
	"slices"
	"strconv"

	"walrock/internal/change"
)

// ColumnAction is what a debezium.column option does to a column. A greater one hides more.
type ColumnAction int

// The actions.
const (
	ColumnKeep     ColumnAction = iota
	ColumnTruncate              // keep the first Length characters
	ColumnHash                  // replace with the hex digest of Salt and the value
	ColumnMask                  // replace with Length asterisks, NULL too
	ColumnExclude
)

// ColumnRule is what happens to a source column before any transform sees it.
type ColumnRule struct {
	Action    ColumnAction
	Length    int
	Algorithm crypto.Hash // linked in, so New works
	Salt      Secret
	Version   int // 1 hashes the value as Java serializes it, 2 its UTF-8
	Position  Position

	unlisted bool // it applies to the columns that it does not name
}

// columnRule is a rule with the columns that it names.
type columnRule struct {
	ColumnRule
	entries []columnEntry
}

type columnEntry struct {
	text string
	re   *regexp.Regexp
}

// maxMaskLength is the most that a StarRocks VARCHAR holds.
const maxMaskLength = 1 << 20

var digests = map[string]crypto.Hash{
	"MD5": crypto.MD5, "SHA": crypto.SHA1, "SHA1": crypto.SHA1, "SHA-1": crypto.SHA1,
	"SHA-224": crypto.SHA224, "SHA-256": crypto.SHA256, "SHA-384": crypto.SHA384, "SHA-512": crypto.SHA512,
	"SHA-512/224": crypto.SHA512_224, "SHA-512/256": crypto.SHA512_256,
	"SHA3-224": crypto.SHA3_224, "SHA3-256": crypto.SHA3_256, "SHA3-384": crypto.SHA3_384, "SHA3-512": crypto.SHA3_512,
}

// ColumnRule returns the rule for a column. Of several, the one that hides most wins.
// Give all of a partition's names, so that a rule on the root or on the leaf holds.
func (c *Config) ColumnRule(table change.TableName, column string, otherNames ...change.TableName) ColumnRule {
	ids := []string{columnID(table, column)}
	for _, name := range otherNames {
		ids = append(ids, columnID(name, column))
	}
	var best ColumnRule
	for _, rule := range c.Source.columnRules {
		named := slices.ContainsFunc(rule.entries, func(e columnEntry) bool { return slices.ContainsFunc(ids, e.re.MatchString) })
		if named == rule.unlisted {
			continue
		}
		if rule.hidesMore(best) {
			best = rule.ColumnRule
		}
	}
	return best
}

// Unhidden says so if a rule hid a column under the names that it and its table had before, and hides less of it now.
// Rules go by name, so following such a rename would load what the file means to keep back.
func (c *Config) Unhidden(before, now *change.Table) *change.Problem {
	for _, column := range now.Columns {
		old := before.Column(column.Num)
		if old == nil || old.Name == column.Name && slices.Equal(before.Names(), now.Names()) {
			continue
		}
		// An include list that has the new name and not the old has been brought up to date.
		if rule := c.ColumnRule(before.Name, old.Name, before.Ancestors...); !rule.unlisted && rule.hidesMore(c.ColumnRule(now.Name, column.Name, now.Ancestors...)) {
			return change.Problemf("%s is now %s, which the rule at %s no longer hides", columnID(before.Name, old.Name), columnID(now.Name, column.Name), rule.Position).
				Fixf("put the new name in the rule, or take the old one out, and restart walrock")
		}
	}
	return nil
}

func (r ColumnRule) hidesMore(other ColumnRule) bool {
	return r.Action > other.Action || r.Action == ColumnTruncate && other.Action == ColumnTruncate && r.Length < other.Length
}

func columnID(table change.TableName, column string) string { return table.String() + "." + column }

func readLengthRule(action ColumnAction) func(*field) {
	return func(f *field) {
		length, err := strconv.Atoi(f.args[0])
		if err != nil || length > maxMaskLength {
			f.fail("the number of characters must be at most %d", maxMaskLength)
		}
		f.addColumnRule(ColumnRule{Action: action, Length: length}, false)
	}
}

func readHashRule(version int) func(*field) {
	return func(f *field) {
		algorithm := pickFrom(f, f.args[0], digests)
		f.addColumnRule(ColumnRule{Action: ColumnHash, Algorithm: algorithm, Salt: NewSecret(f.args[1]), Version: version}, false)
	}
}

// addColumnRule reads a comma list of ordinary regular expressions on schema.table.column.
func (f *field) addColumnRule(effect ColumnRule, unlisted bool) {
	effect.Position, effect.unlisted = f.at, unlisted
	rule := columnRule{ColumnRule: effect}
	entries := splitOutsideBrackets(f.text)
	if len(entries) == 0 {
		f.fail("names no column")
	}
	for _, entry := range entries {
		re, err := f.regexes.compile(entry, true)
		if err != nil {
			if f.fail("%s is not a valid pattern: %v", f.quote(entry), err); errors.Is(err, errTooLarge) {
				break
			}
			continue
		}
		rule.entries = append(rule.entries, columnEntry{entry, re})
	}
	f.Source.columnRules = append(f.Source.columnRules, rule)
}
