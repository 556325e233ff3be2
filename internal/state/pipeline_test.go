package state

import (
	"math/rand/v2"
	"testing"

	"walrock/internal/change"
)

// A start leaves out the records that are implied. Whatever is saved later, the next start must find the same as if they had been written.
func TestAnImpliedRecordNeedNotBeWritten(t *testing.T) {
	random, implied := rand.New(rand.NewPCG(1, 2)), 0
	position := func() change.LSN { return change.LSN(random.IntN(6)) }
	lane := func() *Lane {
		return &Lane{Position: position(), CatchingUp: random.IntN(4) == 0, Flows: []*Flow{{Copy: Copy{Next: int64(random.IntN(2))}}}}
	}
	for range 5000 {
		start, l, stored := &Pipeline{Reached: position()}, lane(), lane()
		if start.Implies(l, nil) {
			t.Fatal("a record that was never stored is implied")
		}
		if !start.Implies(l, stored) {
			continue
		}
		implied++
		later := &Pipeline{Reached: start.Reached + position()}
		if loaded := l.Position + position(); loaded < later.Reached {
			later.Behind = map[Item]change.LSN{l.Item(): loaded}
		}
		l.Position, stored.Position = later.Position(l), later.Position(stored)
		if !Equal(l, stored) {
			t.Fatalf("after %+v, the next start finds %+v in place of %+v", later, stored, l)
		}
	}
	if implied < 500 {
		t.Errorf("only %d records were implied", implied)
	}
}
