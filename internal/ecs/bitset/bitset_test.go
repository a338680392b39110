package bitset_test

import (
	"slices"
	"testing"

	"github.com/diorama/diorama/internal/ecs/bitset"
)

func rowsOf(rows ...uint32) (s bitset.Rows) {
	for _, row := range rows {
		s.Add(row)
	}
	return s
}

func TestASetGrowsToHoldAnIndex(t *testing.T) {
	var s bitset.Set
	s.Put(700, true)
	s.Put(3, true)
	s.Put(3, false)
	if !s.Has(700) || s.Has(3) || s.Has(1<<31) {
		t.Errorf("the set is %x", s)
	}
}

func TestBelowSkipsRowsThatTheLoopRemoves(t *testing.T) {
	s, other := rowsOf(1, 2, 1000), rowsOf(64, 65)
	s.Union(&other)
	var got []uint32
	for row := range s.Below(1000) {
		got = append(got, row)
		s.Remove(row + 1)
	}
	if want := []uint32{1, 64}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRunsEndAtGapsAndAtMultiplesOf64(t *testing.T) {
	s := rowsOf(3, 4, 5, 62, 63, 64, 1023)
	var got [][2]uint32
	for first, n := s.TakeRun(); n > 0; first, n = s.TakeRun() {
		got = append(got, [2]uint32{first, n})
	}
	if want := [][2]uint32{{3, 3}, {62, 2}, {64, 1}, {1023, 1}}; !slices.Equal(got, want) || !s.Empty() {
		t.Errorf("got %v, want %v and an empty set", got, want)
	}
}

func TestFillAndClearCoverEveryRow(t *testing.T) {
	var s bitset.Rows
	if s.Fill(); s.Count(2000) != 1024 || s.Count(16) != 16 {
		t.Errorf("a full set counts %d rows", s.Count(2000))
	}
	if s.Clear(); s != (bitset.Rows{}) {
		t.Errorf("a cleared set is %v", s)
	}
}
