package model_test

import (
	"fmt"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/system"
)

// Each kind of aimed event has a twin that ordinary handlers hear. Those test the entities
// themselves, through caches, and so say what the aimed handlers should have received.
type (
	aimed struct {
		ID    entity.ID
		heard *[]string
	}
	aimedAtPair struct {
		ID, Other entity.ID
		heard     *[]string
	}
	bubbled aimed

	aimedTwin       aimed
	aimedAtPairTwin aimedAtPair
	bubbledTwin     struct {
		bubbled
		stopped *bool
	}

	// provoked is an aimed event whose handlers make edits.
	provoked struct{ ID entity.ID }
	// inHandler runs a function as an event's handler.
	inHandler func()
)

// flatAndText is the view of an entity that has a flat, no mark, and perhaps a text.
type flatAndText struct {
	ID   entity.ID
	Flat *flat
	Text *text `cache:"read,optional"`
	_    *mark `cache:"without"`
}

type flatAndTextCache struct {
	_ []flat
	_ []mark `cache:"without"`
}

// hearAimedEvents subscribes a system to some of the aimed events, and to their twins.
func (r *randomGame) hearAimedEvents(c *system.Context, label string) {
	texts, flats := system.NewCache[struct{ _ []text }](c), system.NewCache[flatAndTextCache](c)
	note := func(heard *[]string, what ...any) { *heard = append(*heard, label+fmt.Sprint(what...)) }
	textOf := func(id entity.ID) *text { return entity.Get[text](r.w, id) }
	viewOf := func(id entity.ID) string { return fmt.Sprint(id, entity.Get[flat](r.w, id), textOf(id)) }
	describe := func(v flatAndText) string { return fmt.Sprint(v.ID, v.Flat, v.Text) }
	phase := system.In(pick(r.rng, system.Update, system.React))

	switch r.IntN(4) {
	case 0:
		system.OnEntity(c, func(e aimed, t *text) { note(e.heard, t) }, phase)
		system.On(c, func(e aimedTwin) {
			if texts.Has(e.ID) {
				note(e.heard, textOf(e.ID))
			}
		}, phase)
	case 1:
		system.OnEntity(c, func(e aimed, v flatAndText) { note(e.heard, describe(v)) }, phase)
		system.On(c, func(e aimedTwin) {
			if flats.Has(e.ID) {
				note(e.heard, viewOf(e.ID))
			}
		}, phase)
	case 2:
		system.On(c, func(e aimedAtPair) { note(e.heard, "any") }, phase)
		system.On(c, func(e aimedAtPairTwin) { note(e.heard, "any") }, phase)
	}
	system.OnPair(c, func(e aimedAtPair, v flatAndText, t *text) { note(e.heard, describe(v), t) })
	system.On(c, func(e aimedAtPairTwin) {
		if flats.Has(e.ID) && texts.Has(e.Other) {
			note(e.heard, viewOf(e.ID), textOf(e.Other))
		}
	})
	stops := r.oneIn(3)
	system.OnBubbling(c, func(e bubbled, v flatAndText) bool { note(e.heard, describe(v)); return stops })
	system.On(c, func(e bubbledTwin) {
		if flats.Has(e.ID) {
			note(e.heard, viewOf(e.ID))
			*e.stopped = *e.stopped || stops
		}
	})
	system.OnEntity(c, func(e provoked, f *flat) { f.A++; r.react(fmt.Sprint(label, e, *f)) })
}

// aim publishes aimed events, from a handler or not, with edits between them.
func (r *randomGame) aim() {
	publishSome := func() {
		for range 6 {
			if r.compareAimedEvents(r.anyID(), r.anyID()); !r.rendering {
				eventbus.Publish(r.g.EventBus(), provoked{r.anyID()})
			}
		}
	}
	if r.oneIn(3) {
		publishSome()
	} else {
		eventbus.Publish(r.g.EventBus(), inHandler(publishSome))
	}
}

// compareAimedEvents checks that each kind of aimed event reaches the same handlers as its twin, in the same order and with the same components.
func (r *randomGame) compareAimedEvents(id, other entity.ID) {
	var got, want []string
	bus, stopped := r.g.EventBus(), false
	for range 2 { // the second of two such events takes a shortcut
		eventbus.Publish(bus, aimed{id, &got})
		eventbus.Publish(bus, aimedTwin{id, &want})
	}
	eventbus.Publish(bus, aimedAtPair{id, other, &got})
	eventbus.Publish(bus, aimedAtPairTwin{id, other, &want})
	eventbus.Publish(bus, bubbled{id, &got})
	for at := id; at != 0 && !stopped; at = r.w.Parent(at) {
		eventbus.Publish(bus, bubbledTwin{bubbled{at, &want}, &stopped})
	}
	if r.logf("aimed at %v and %v: %v", id, other, got); !slices.Equal(got, want) {
		r.failf("events aimed at %v and %v were heard as\n%v, want\n%v", id, other, got, want)
	}
}
