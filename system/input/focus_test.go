package input_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/system/input"
)

func TestAChangeOfFocusIsReplayedAndIsNoPartOfTheState(t *testing.T) {
	changes := []input.FocusChanged{{Focused: true}, {Hidden: true}}
	played, undisturbed := newFixture(t), newFixture(t)
	var file bytes.Buffer
	recorder, err := save.Record(&file, played.Game)
	played.must(err)
	for _, e := range changes {
		played.must(eventbus.Post(played.EventBus(), e), played.Step(1), undisturbed.Step(1))
	}
	played.must(recorder.Stop())
	if played.Hash() != undisturbed.Hash() {
		t.Error("the focus changed the hash")
	}

	withoutHandler, withHandler := newFixture(t), newFixture(t)
	var heard []input.FocusChanged
	eventbus.Subscribe(withHandler.EventBus(), func(e input.FocusChanged) { heard = append(heard, e) })
	for _, r := range []*fixture{withoutHandler, withHandler} {
		r.must(save.Replay(bytes.NewReader(file.Bytes()), r.Game))
	}
	if !slices.Equal(heard, changes) {
		t.Errorf("the replay heard %v, want %v", heard, changes)
	}
}
