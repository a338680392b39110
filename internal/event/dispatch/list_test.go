package dispatch

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// A delivery calls the handlers that were attached when it began, in the order of their ranks then,
// except those that are detached when their turn comes.
func TestHandlersRunInOrderWhateverIsAttachedMeanwhile(t *testing.T) {
	var dispatcher Dispatcher
	random, topic := rand.New(rand.NewPCG(1, 2)), TopicOf[*[]*Handler](&dispatcher)
	handlers := make([]*Handler, 24)
	shuffle := func(changes int) {
		for range changes {
			if h := handlers[random.IntN(len(handlers))]; random.IntN(2) == 0 {
				h.Detach()
			} else {
				h.Attach(Rank{Phase: random.IntN(3), Scene: random.Uint64N(4), System: random.IntN(3)})
			}
		}
	}
	isDetached := func(h *Handler) bool { return !h.attached }
	skipDetached := func(due *[]*Handler) {
		for len(*due) > 0 && isDetached((*due)[0]) {
			*due = (*due)[1:]
		}
	}
	publish := func() {
		due := slices.DeleteFunc(slices.Clone(handlers), isDetached)
		slices.SortFunc(due, (*Handler).Compare)
		if topic.Subscribers().Any() != (len(due) > 0) {
			t.Fatalf("Any is wrong with %d handlers", len(due))
		}
		if topic.Publish(&due, nil); len(due) > 0 {
			t.Fatalf("%d handlers were not called", len(due))
		}
	}
	for i := range handlers {
		handlers[i] = topic.Handler(nil, func(due *[]*Handler) {
			if len(*due) == 0 || (*due)[0] != handlers[i] {
				t.Fatalf("handler %d was called out of turn", i)
			}
			*due = (*due)[1:]
			if shuffle(random.IntN(8) / 6); random.IntN(30) == 0 {
				publish()
			}
			skipDetached(due)
		})
	}
	for range 2000 {
		shuffle(random.IntN(40))
		publish()
	}
}

func TestAnEventForOneSceneReachesItsHandlersAndThoseOfNoScene(t *testing.T) {
	var dispatcher Dispatcher
	var received, all []Rank
	topic := TopicOf[int](&dispatcher)
	for phase := range 3 {
		for scene := range uint64(6) {
			for system := range (phase + int(scene)) % 3 {
				all = append(all, Rank{phase, scene, system})
			}
		}
	}
	all = append(all, Last)
	for _, rank := range all {
		topic.Handler(nil, func(int) { received = append(received, rank) }).Attach(rank)
	}
	for scene := range uint64(7) {
		received = nil
		topic.Publish(0, &Owner{SceneRank: &scene})
		if want := slices.DeleteFunc(slices.Clone(all), func(r Rank) bool { return r.Scene != 0 && r.Scene != scene }); !slices.Equal(received, want) {
			t.Errorf("scene %d: received by %v, want %v", scene, received, want)
		}
	}
}
