package ability

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
)

// abilityListener connects one scene's [Abilities] to the [chargeRules]. It reacts to the events
// [Trigger], [Signal] and input.Acted, and to lists that arrive in the scene or are edited.
type abilityListener struct {
	rules chargeRules
	cache *system.Cache[abilitiesView]
}

// readView is the shape of this package's cache types. Each has a name of its own because error messages show it.
type readView[C any] struct {
	ID    []entity.ID
	Value []C `cache:"read"`
}

type abilitiesView readView[Abilities]

func newAbilityListener(rules chargeRules) *abilityListener {
	c := rules.c
	l := &abilityListener{rules, system.NewCache[abilitiesView](c)}
	l.cache.OnEnter(l.onEnter)
	system.On(c, func(e Trigger) {
		if l.cache.Has(e.Entity) && l.claim(e.Entity, request{Name: e.Ability}) {
			l.rules.use(e.Entity, e.Ability)
		}
	})
	system.On(c, func(e input.Acted) {
		if e.Down && l.cache.Has(e.Entity) {
			l.triggerAction(e.Entity, e.Action)
		}
	})
	system.On(c, func(e Signal) {
		if l.cache.Has(e.Entity) && l.claim(e.Entity, request{Name: e.Name, Signal: true}) {
			l.rules.signal(e.Entity, e.Name)
		}
	})
	return l
}

// onEnter validates the abilities of an entity that joins the scene, and starts the cooldowns of any spent charges.
func (l *abilityListener) onEnter(id entity.ID) {
	list := l.rules.list(id)
	if !checkEntity(l.rules.c, id, list.Validate()) {
		return
	}
	if _, err := l.rules.store.ensureOwner(id); err == nil { // an earlier hook may have removed the entity
		for i := range list {
			l.rules.syncCountdown(id, &list[i])
		}
	}
}

// syncEdited starts and stops the countdowns of the lists that were set or edited since the last tick began.
// It writes to a list only if an ability differs, or the list would count as changed again on every tick.
func (l *abilityListener) syncEdited() {
	for batch := range l.cache.Changed() {
		for i, id := range batch.ID {
			list := batch.Value[i]
			if !checkEntity(l.rules.c, id, list.validateNames()) {
				return
			}
			for j, a := range list { // a is a copy, since the batch is read-only
				if l.rules.syncCountdown(id, &a); a != list[j] {
					l.rules.list(id)[j] = a
				}
			}
		}
	}
}

// triggerAction triggers each of an entity's abilities that is bound to an input action.
func (l *abilityListener) triggerAction(id entity.ID, action string) {
	names := make([]string, 0, 4) // collected first, since handlers may change the list
	list, _ := l.rules.abilities.Value(id)
	for i := range list {
		if list[i].Action == action && action != "" {
			names = append(names, list[i].Name)
		}
	}
	for _, name := range names {
		if l.claim(id, request{Name: name}) {
			l.rules.use(id, name)
		}
	}
}

// request records which scene handles a trigger or signal for an entity that is in several scenes.
type request struct {
	Name   string // of the ability or the signal
	Signal bool
	Scene  string
}

// claim reports whether this scene should act on a request. Each of an entity's scenes may receive the same
// event, which must spend only one charge, so the first scene to see a request handles it for the rest of the tick.
func (l *abilityListener) claim(id entity.ID, r request) bool {
	store := &l.rules.store
	if clock := store.clockOf(id); clock == stoppedClock || len(store.Clocks[clock].Scenes) == 1 {
		return true
	}
	r.Scene = l.rules.c.Scene()
	claimed := store.Requests[id]
	if i := slices.IndexFunc(claimed, func(o request) bool { return o.Name == r.Name && o.Signal == r.Signal }); i >= 0 {
		return claimed[i].Scene == r.Scene
	}
	if store.Requests == nil {
		store.Requests = map[entity.ID][]request{}
	}
	store.Requests[id] = append(claimed, r)
	return true
}
