package config

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v3"
)

// maxSuggestions keeps a file that is all mistakes quick to refuse.
const maxSuggestions = 200

var (
	keyText  = regexp.MustCompile(`^[\w.-]{0,120}`)
	saltKey  = regexp.MustCompile(`(?i)^(.*?hash\.(?:v2\.)?[^.]*\.|.*?salt).`)
	keyDigit = regexp.MustCompile(`\.[0-9]+\.`)
)

// printableKey cuts a key short of what may be secret: a hash's salt, or a value that ran into it.
func printableKey(key string) string {
	shown := keyText.FindString(key)
	if parts := saltKey.FindStringSubmatch(shown); parts != nil {
		shown = parts[1]
	}
	if shown != key {
		shown += "…"
	}
	return shown
}

// reportUnknownKey returns the key that was probably meant, if any.
func (l *loader) reportUnknownKey(b block, key string, value *yaml.Node, at Position) string {
	at.Key = b.qualify(printableKey(key))
	if len(l.problems) >= maxSuggestions {
		l.report(at, "", "unknown key")
		return ""
	}
	for _, other := range blocks {
		if o, _ := other.find(key); o == nil || o.refused != "" {
			continue
		}
		if other == topBlock {
			l.report(at, "", "is a block of its own; remove its indentation")
		} else {
			l.report(at, "", "unknown key here; it belongs under `%s`, indented", other)
		}
		return ""
	}
	if b != topBlock && value.Kind == yaml.MappingNode {
		l.report(at, "", "unknown key; options are not nested, so join the names with dots, as in debezium.publication.name")
		return ""
	}
	meant := l.nearestKey(b, strings.TrimSuffix(printableKey(key), "…"))
	l.report(at, meant, "unknown key")
	return meant
}

func (l *loader) nearestKey(b block, key string) string {
	var keys []string
	for _, o := range options[b] {
		if o.refused != "" {
			continue
		}
		// Keep the user's own name after a prefix such as table.create.properties.
		prefix, open := strings.CutSuffix(o.key, "<name>")
		parts := strings.SplitN(key, ".", strings.Count(prefix, ".")+1)
		if open && len(parts) > strings.Count(prefix, ".") {
			keys = append(keys, prefix+parts[len(parts)-1])
		} else {
			keys = append(keys, o.key)
		}
	}
	if b == sourceBlock && strings.Contains(strings.ToLower(key), "hash") {
		return "debezium." + hashKey
	}
	return l.nearest(keyDigit.ReplaceAllString(key, ".<n>."), keys)
}

func (l *loader) nearest(word string, valid []string) string {
	if len(l.problems) >= maxSuggestions {
		return ""
	}
	return nearest(word, valid)
}

// nearest returns the valid word that is a few edits away, or else the shortest that holds word, or else "".
func nearest(word string, valid []string) string {
	if word == "" || len(word) > 200 {
		return ""
	}
	word = strings.ToLower(word)
	best, fewest := "", max(2, len(word)/4)+1
	for _, candidate := range valid {
		if edits := levenshtein.ComputeDistance(word, strings.ToLower(candidate)); edits < fewest {
			best, fewest = candidate, edits
		}
	}
	holders := slices.DeleteFunc(slices.Clone(valid), func(v string) bool { return !strings.Contains(strings.ToLower(v), word) })
	if len(holders) > 0 && len(word) > 2 && fewest > 1 {
		return slices.MinFunc(holders, func(a, b string) int { return len(a) - len(b) })
	}
	return best
}
