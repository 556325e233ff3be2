// Package words spells numbers and lists, for people and as Java does.
package words

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
)

// Count is a number and the words that go with it, such as "1 row is" or "2,000 rows are".
func Count[N int | int64](n N, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return humanize.Comma(int64(n)) + " " + many
}

// Plural is Count for a noun that takes an s.
func Plural[N int | int64](n N, noun string) string { return Count(n, noun, noun+"s") }

// Some lists the first few items, and says how many more there are.
func Some[T any](items []T) string {
	const shown = 5
	texts := make([]string, min(len(items), shown))
	for i := range texts {
		texts[i] = fmt.Sprint(items[i])
	}
	if len(items) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(texts, ", "), len(items)-shown)
	}
	return strings.Join(texts, ", ")
}

// Size is a number of bytes, such as "1.5 MiB".
func Size(bytes int64) string { return humanize.IBytes(uint64(max(bytes, 0))) }
