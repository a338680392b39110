package singleton_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/ecs/singleton"
	"github.com/diorama/diorama/internal/event/dispatch"
)

type (
	score int
	lives int
	bag   []int
)

func get[T any](s *singleton.Store) *T {
	return (*T)(s.Get(new(dispatch.Dispatcher), reflect.TypeFor[T]()))
}

func hash(s *singleton.Store) uint64 {
	var h schema.Hasher
	s.Hash(&h)
	return h.Sum()
}

func TestAZeroValueHashesLikeOneNeverRequested(t *testing.T) {
	var s, empty singleton.Store
	if get[score](&s); hash(&s) != hash(&empty) {
		t.Error("requesting a value changed the hash")
	}
	if *get[score](&s) = 1; hash(&s) == hash(&empty) {
		t.Error("setting a value left the hash the same")
	}
}

func TestRestoringKeepsAddressesAndZeroesLaterValues(t *testing.T) {
	var s, snapshot singleton.Store
	items := get[bag](&s)
	*items = bag{1}
	s.Save(&snapshot)
	(*items)[0], *get[score](&s) = 2, 7
	s.CopyFrom(&snapshot)
	if items != get[bag](&s) || (*items)[0] != 1 || *get[score](&s) != 0 {
		t.Errorf("the bag is %v, and the score %d", *items, *get[score](&s))
	}
}

func TestTrackEditsTellsInitialValuesFromChangedOnes(t *testing.T) {
	var s singleton.Store
	*get[lives](&s) = 3
	stop := s.TrackEdits()
	*get[lives](&s), *get[score](&s) = 2, 10
	get[bag](&s) // only read
	edits := stop()
	if !slices.Equal(edits.Changed, []reflect.Type{reflect.TypeFor[lives]()}) || len(edits.InitialValues.Types()) != 1 || *get[score](&edits.InitialValues) != 10 {
		t.Errorf("changed %v, and initialised %v", edits.Changed, edits.InitialValues.Types())
	}
}
