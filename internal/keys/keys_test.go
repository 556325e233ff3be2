package keys

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestIndexNumbersKeysInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var index Index
	for _, c := range []struct{ ascending, count int }{{0, 5000}, {0, 3}, {0, 700}, {600, 700}, {64, 200}, {9000, 9100}, {1, 2}} {
		index.Reset()
		want := map[string]int{}
		for i := range c.count {
			key := fmt.Sprint(random.IntN(c.count))[random.IntN(2):]
			if i <= c.ascending {
				key = fmt.Sprint(min(i, c.ascending-1)) // the last comes twice
			}
			id, added := index.Add([]byte(key))
			if _, known := want[key]; !known {
				want[key] = len(want)
			} else if added {
				t.Fatalf("%q was added twice", key)
			}
			if id != want[key] || string(index.Key(id)) != key || index.Len() != len(want) {
				t.Fatalf("%q is number %d of %d, want %d of %d", key, id, index.Len(), want[key], len(want))
			}
		}
	}
}

func TestDistinctVouchesOnlyForNewKeys(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 2000 {
		ascending, indexed := &Distinct{}, &Distinct{Index: &Index{}}
		before, after := strings.Repeat("k", random.IntN(20)), strings.Repeat("k", random.IntN(20))
		seen, highest, ordered := map[int]bool{}, -1, true
		for n := random.IntN(1200); ordered || !seen[n]; n = max(n+random.IntN(40)-2, 0) {
			key := []byte(fmt.Sprint(before, n, after))
			if ordered {
				if ordered = n > highest; ascending.Add(key) != ordered {
					t.Fatalf("%d after %d is taken as ascending: %t", n, highest, !ordered)
				}
			}
			if indexed.Add(key) == seen[n] || indexed.Add(key) {
				t.Fatalf("the index is wrong about %d", n)
			}
			seen[n], highest = true, n
		}
	}
}

func TestSetGroupsMoreThanFitsInMemory(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	set := NewSet(t.TempDir())
	defer set.Close()
	set.limit = 20 << 10
	want := map[string][]string{}
	for i := range 200_000 {
		key, note := fmt.Sprint("key", random.IntN(80_000)), fmt.Sprint(i)
		if i%20 == 0 {
			key = "hot" // more of one key than the limit, which no split can part
		}
		want[key] = append(want[key], note)
		if err := set.Add([]byte(key), []byte(note)); err != nil {
			t.Fatal(err)
		}
	}
	if set.scratch.size == 0 {
		t.Fatal("nothing went to disk")
	}
	got := map[string][]string{}
	g := &grouper{}
	err := set.each(g, func(key []byte, notes [][]byte) error {
		if got[string(key)] != nil {
			t.Errorf("%s came twice", key)
		}
		if len(g.data) > set.limit && g.index.Len() > 1 {
			t.Fatalf("%d bytes of %d keys were grouped at once", len(g.data), g.index.Len())
		}
		for _, note := range slices.Backward(notes) {
			got[string(key)] = append(got[string(key)], string(note))
		}
		return nil
	}, -1)
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %d keys and error %v, want %d keys with their notes", len(got), err, len(want))
	}
}
