package e2e

import (
	"context"
	"maps"
	"slices"
	"testing"

	"walrock/internal/change"
	"walrock/internal/starrocks"
	"walrock/internal/testbed"
)

func TestConformanceOfLoads(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, testbed.Options{})
	const one, two = `{"id":1,"v":1,"__op":0}`, `{"id":2,"v":2,"__op":0}`
	added := change.SinkColumn{Name: "added", Type: change.SinkType{Kind: change.SinkInt}, Default: new("7")}

	for name, check := range map[string]func(s *specimen){
		"deletes_count_even_for_absent_keys": func(s *specimen) {
			s.load(one, two)
			s.load(`{"id":1,"__op":1}`, `{"id":9,"__op":1}`)
			s.load(`{"id":9,"__op":1}`)
			s.holds("2 | 2")
			s.load(one, `{"id":2,"__op":1}`)
			s.holds("1 | 1")
		},
		"a_bad_row_fails_the_whole_load": func(s *specimen) {
			err := s.client.Load(s.Context(), s.prepare(one, `{"id":2,"v":"x","__op":0}`))
			if starrocks.ClassOf(err) != starrocks.Rejected || starrocks.OutcomeOf(err) != starrocks.Refused {
				s.Errorf("the load ended with %#v", err)
			}
			s.holds()
		},
		"a_used_label_bars_another_load": func(s *specimen) {
			// Deleting an absent key is enough to use a label up.
			first, second := s.prepare(`{"id":9,"__op":1}`), s.prepare(two)
			s.must(s.client.Load(s.Context(), first))
			second.Label = first.Label
			if err := s.client.Load(s.Context(), second); err == nil || starrocks.OutcomeOf(err) != starrocks.LabelFinished {
				s.Errorf("the second load ended with %#v", err)
			}
			if state, err := s.client.Cancel(s.Context(), s.name, first.Label); err != nil || !state.Committed() {
				s.Errorf("a cancel after the commit left %s: %v", state, err)
			}
			s.holds()
		},
		"an_open_load_is_listed_and_can_be_cancelled": func(s *specimen) {
			load := s.prepare(one)
			finish := s.begin(load)
			open, err := s.client.OpenLoads(s.Context(), s.name.Schema, load.Label)
			if err != nil || !slices.Equal(open, []starrocks.OpenLoad{{Label: load.Label, Table: s.name}}) {
				s.Errorf("SHOW STREAM LOAD gave %v: %v", open, err)
			}
			if err := s.client.Load(s.Context(), load); starrocks.OutcomeOf(err) != starrocks.LabelRunning {
				s.Errorf("a second load under the open label ended with %#v", err)
			}
			if state, err := s.client.Cancel(s.Context(), s.name, load.Label); err != nil || state != starrocks.StateAborted {
				s.Errorf("the cancel left %s: %v", state, err)
			}
			if finish() == nil {
				s.Error("the cancelled load succeeded")
			}
			s.holds()
		},
		"a_load_open_across_add_column_is_stored": func(s *specimen) {
			finish := s.begin(s.prepare(one))
			s.exec("ALTER TABLE " + s.name.Name + " ADD COLUMN added INT")
			s.must(finish())
			s.must(s.client.DropColumn(s.Context(), s.name, "absent")) // waits for the ALTER, and changes nothing
			s.holds("1 | 1 | NULL")
		},
		"truncate_changes_partition_ids_only": func(s *specimen) {
			id := s.shape().ID
			before, err := s.client.Partitions(s.Context(), s.name)
			s.must(err)
			s.load(one)
			loaded, err := s.client.Partitions(s.Context(), s.name)
			s.must(err)
			s.must(s.client.Truncate(s.Context(), s.name))
			after, err := s.client.Partitions(s.Context(), s.name)
			if err != nil || !maps.Equal(before, loaded) || maps.Equal(before, after) || s.shape().ID != id {
				s.Errorf("partitions %v, loaded %v, truncated %v; table %d, then %d: %v", before, loaded, after, id, s.shape().ID, err)
			}
			s.holds()
		},
		"an_added_default_fills_old_rows_only": func(s *specimen) {
			s.load(one)
			s.must(s.client.AddColumn(s.Context(), s.name, added))
			s.load(two)
			s.holds("1 | 1 | 7", "2 | 2 | NULL")
		},
		"a_column_added_again_has_no_old_values": func(s *specimen) {
			s.load(one)
			s.must(s.client.DropColumn(s.Context(), s.name, "v"))
			s.must(s.client.AddColumn(s.Context(), s.name, change.SinkColumn{Name: "v", Type: added.Type}))
			s.holds("1 | NULL")
		},
		"a_renamed_and_widened_column_keeps_its_values": func(s *specimen) {
			s.load(one)
			s.must(s.client.RenameColumn(s.Context(), s.name, "v", "w"))
			s.must(s.client.ModifyColumn(s.Context(), s.name, change.SinkColumn{Name: "w", Type: change.SinkType{Kind: change.SinkBigInt}}))
			s.load(`{"id":2,"w":4294967296,"__op":0}`)
			s.holds("1 | 1", "2 | 4294967296")
		},
	} {
		t.Run(name, func(t *testing.T) { check(newSpecimen(t, bed, name, "id INT, v INT", "id")) })
	}
}

// begin returns once the load has taken its label. The function that it returns sends the body.
func (s *specimen) begin(load starrocks.Load) (finish func() error) {
	opened, proceed, ended := make(chan struct{}), make(chan struct{}), make(chan error, 1)
	load.Proceed = func() error {
		close(opened)
		select {
		case <-proceed:
			return nil
		case <-s.Context().Done():
			return context.Canceled
		}
	}
	go func() { ended <- s.client.Load(s.Context(), load) }()
	select {
	case <-opened:
	case err := <-ended:
		s.Fatalf("the load did not open: %v", err)
	}
	return func() error {
		close(proceed)
		return <-ended
	}
}
