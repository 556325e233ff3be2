package expr

import (
	"math/rand"
	"regexp"
	"slices"
	"strings"
	"testing"

	"walrock/internal/expr/syntax"
)

// checkExpression holds that the canonical form parses to itself, and that every result is a value of its type.
func checkExpression(t *testing.T, text string, scope Scope) {
	_, _ = ParseProjection(text)
	e, err := Parse(text)
	if err != nil {
		return
	}
	if again, err := Parse(e.String()); len(e.String()) <= syntax.MaxLength && (err != nil || again.String() != e.String()) {
		t.Errorf("%s parses to %v, %v", e, again, err)
	}
	p, err := Compile(e, scope)
	if err != nil {
		return
	}
	for _, row := range sampleRows {
		if v, _ := p.Eval(row); v != nil && (!isText(v) || !readerOf(p.Type())(new(value), v)) {
			t.Errorf("%s: %.80q is not of type %s", text, v, typeName(p.Type()))
		}
	}
}

func FuzzExpression(f *testing.F) {
	for _, r := range recordings(f) {
		f.Add(r.text())
	}
	scope := sampleScope(f)
	f.Fuzz(func(t *testing.T, text string) { checkExpression(t, text, scope) })
}

// Putting one recorded expression inside another gives every function arguments of every type.
func TestSplicedExpressions(t *testing.T) {
	all, scope, r := recordings(t), sampleScope(t), rand.New(rand.NewSource(1))
	tokens := regexp.MustCompile(`'[^']*'|[\w.]+|[^\w']`)
	operand := regexp.MustCompile(`^['a-z0-9]`)
	for range 20_000 {
		parts := tokens.FindAllString(all[r.Intn(len(all))].text(), -1)
		at := r.Intn(len(parts))
		at += max(slices.IndexFunc(parts[at:], operand.MatchString), 0)
		parts[at] = []string{all[r.Intn(len(all))].text(), all[r.Intn(len(all))].text(), "NULL", "''", "-9223372036854775808"}[r.Intn(5)]
		checkExpression(t, strings.Join(parts, ""), scope)
	}
}
