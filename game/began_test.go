package game_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system"
)

func TestBeganComesBeforePostedEventsAndComputation(t *testing.T) {
	type knock struct{}
	var heard []string
	g := game.New()
	bus := g.EventBus()
	eventbus.Subscribe(bus, func(e system.Computation) { heard = append(heard, fmt.Sprint("computation ", e.Tick)) })
	eventbus.Subscribe(bus, func(knock) { heard = append(heard, "knock") })
	eventbus.Subscribe(bus, func(e system.Began) { heard = append(heard, fmt.Sprint("began ", e.Tick)) })
	err := errors.Join(eventbus.Post(bus, knock{}), g.Step(2))
	if want := []string{"began 1", "knock", "computation 1", "began 2", "computation 2"}; err != nil || !slices.Equal(heard, want) {
		t.Errorf("heard %q with error %v, want %q", heard, err, want)
	}
}
