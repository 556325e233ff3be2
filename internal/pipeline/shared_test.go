package pipeline

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestThoseWhoAskDuringAReadShareTheNextOne(t *testing.T) {
	var s shared[string, int, string]
	began, release := make(chan struct{}), make(chan struct{})
	reads := 0
	read := func(questions []int) (string, error) {
		if reads++; reads == 1 {
			close(began)
			<-release
		}
		return fmt.Sprint(reads, slices.Sorted(slices.Values(questions))), nil
	}
	var all sync.WaitGroup
	answers := make([]string, 4)
	ask := func(question int) { all.Go(func() { answers[question], _ = s.ask("topic", question, read) }) }
	ask(0)
	<-began
	for question := 1; question < len(answers); question++ {
		ask(question)
	}
	for waiting := 0; waiting < len(answers)-1; runtime.Gosched() {
		s.mu.Lock()
		if r := s.next["topic"]; r != nil {
			waiting = len(r.questions)
		}
		s.mu.Unlock()
	}
	close(release)
	all.Wait()
	if want := []string{"1 [0]", "2 [1 2 3]", "2 [1 2 3]", "2 [1 2 3]"}; !slices.Equal(answers, want) {
		t.Errorf("got %q, want %q", answers, want)
	}
}

func TestOnlyASharedReadIsFollowedByARest(t *testing.T) {
	for others, want := range []time.Duration{20 * time.Millisecond, 60 * time.Millisecond} {
		synctest.Test(t, func(t *testing.T) {
			s := shared[string, int, int]{rest: 4, next: map[string]*round[int, int]{"topic": {questions: make([]int, others)}}}
			began := time.Now()
			for range 2 {
				_, _ = s.ask("topic", 0, func([]int) (int, error) {
					time.Sleep(10 * time.Millisecond)
					return 0, nil
				})
			}
			if took := time.Since(began); took != want {
				t.Errorf("with %d others in the first, two reads took %v of the test's own clock, want %v", others, took, want)
			}
		})
	}
}
