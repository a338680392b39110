package script

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/gamestate"
)

// The two subjects of an expect step that have a count: an event, and the entities with some components.

func (x *expectation) checkCount() error {
	switch key, n := x.countKey(); {
	case x.Count.Given() && x.AtLeast.Given():
		return n.Errorf(`"count" and "at_least" exclude each other`)
	case x.want.count < 0:
		return n.Errorf("%s: want a whole number that is not negative, got %v", key, n)
	}
	return nil
}

// countKey returns the key that gives the expected number, and its value.
func (x *expectation) countKey() (string, yamlform.Node) {
	if x.AtLeast.Given() {
		return "at_least", x.AtLeast
	}
	return "count", x.Count
}

// compareCount checks the actual number of something.
func (x *expectation) compareCount(what string, actual int64) error {
	if actual == x.want.count || x.AtLeast.Given() && actual > x.want.count {
		return nil
	}
	key, n := x.countKey()
	return x.mismatch(what+": "+key, n, actual)
}

func (x *expectation) readEventCount() (action, error) {
	if err := x.checkCount(); err != nil {
		return nil, err
	}
	name := x.Event.Text()
	return x.withEventType(x.Event, func(t reflect.Type) (action, error) {
		tally := x.events.watch((*ecs.World)(x.game.World()).Dispatcher(), name, t)
		return func() error {
			x.game.EventBus().Wait() // the game's own subscribers by name finish with the counted events before the next step
			return x.compareCount(fmt.Sprintf("event %q", name), tally.count)
		}, nil
	})
}

// readEntityCount returns the check of how many entities have all of some components, in one scene or in the whole game.
func (x *expectation) readEntityCount() (action, error) {
	switch {
	case x.Event.Given():
		return nil, x.With.Errorf(`"with" and "event" each need a count: make them two steps`)
	case !x.Count.Given() && !x.AtLeast.Given():
		return nil, x.With.Errorf(`"with" needs the key "count" beside it`)
	}
	required, err := x.lookUpComponents(x.want.with)
	what := fmt.Sprint("entities with ", x.With)
	var scenes []string
	if x.Scene.Given() {
		what, scenes = fmt.Sprintf("%s in scene %q", what, x.want.scene), []string{string(x.want.scene)}
	}
	return func() error {
		w := (*ecs.World)(x.game.World())
		ids, err := gamestate.Of(x.game.World()).Scenes.Members(scenes...)
		ids = slices.DeleteFunc(ids, func(id entity.ID) bool {
			return slices.ContainsFunc(required, func(v catalog.Value) bool {
				other := catalog.OtherVelocity(v.Type) // the name of either velocity stands for both
				return w.ReadType(v.Type, id) == nil && (other == nil || w.ReadType(other, id) == nil)
			})
		})
		return cmp.Or(err, x.compareCount(what, int64(len(ids))))
	}, cmp.Or(err, x.checkCount())
}
