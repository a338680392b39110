package soak_test

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/render"
)

// player runs a game, and acts on it between ticks, as a program around the game would.
type player struct {
	*game.Game
	ticks    int  // how many it has run, rewound ones too
	rewinds  bool // it restores snapshots and loads files
	snapshot game.Snapshot

	subscriptions []eventbus.Subscription
	received      atomic.Int64 // how many events its subscribers by name have had
	drawn         int          // how many frames had something in them
}

// periodicActions is what a player does between ticks. Each action first runs within fullCoverageTicks. The
// periods are prime, so the actions fall at ever different points of the director's cycle.
var periodicActions = []struct {
	first, every int
	do           func(*player) error
}{
	{0, 257, (*player).resubscribe},
	{2, 61, func(p *player) error {
		return p.EventBus().PublishNamed("Shout", Shout{[]string{strconv.Itoa(p.ticks)}})
	}},
	{8, 97, func(p *player) error { return eventbus.Post(p.EventBus(), input.Injected{Name: "jump", Value: 1}) }},
	{10, 97, func(p *player) error { return eventbus.Post(p.EventBus(), input.Injected{Name: "jump"}) }},
	{36, 89, func(p *player) error { // a tap in the middle of the screen
		bus := p.EventBus()
		return errors.Join(eventbus.Post(bus, input.InjectedTouch{Position: mgl32.Vec2{320, 180}}), eventbus.Post(bus, input.InjectedTouch{Phase: input.PointerUp}))
	}},
	{44, 1009, func(p *player) error { return p.SnapshotInto(&p.snapshot) }},
	{53, 1009, (*player).rewind},
	{62, 251, (*player).draw},
	{70, 20011, (*player).reload},
}

const (
	// fullCoverageTicks is the number of ticks within which every action and every kind of event has happened
	// once.
	fullCoverageTicks = 80
	// ticksBeforeOutput is a number of ticks that ends before the first frame is drawn and the first file is
	// written.
	ticksBeforeOutput = 60
)

func newPlayer(seed uint64, rewinds bool) (*player, error) {
	g, err := newGame(seed)
	return &player{Game: g, rewinds: rewinds}, err
}

func (p *player) play(ticks int) error {
	for end := p.ticks + ticks; p.ticks < end; p.ticks++ {
		for _, c := range periodicActions {
			if p.ticks%c.every == c.first {
				if err := c.do(p); err != nil {
					return fmt.Errorf("after %d ticks: %w", p.ticks, err)
				}
			}
		}
		if err := p.Step(1); err != nil {
			return fmt.Errorf("after %d ticks: %w", p.ticks, err)
		}
	}
	return nil
}

func (p *player) resubscribe() error {
	for _, s := range p.subscriptions {
		s.Cancel()
	}
	bus, receive := p.EventBus(), func(Shout) { p.received.Add(1) }
	blocking, err := bus.SubscribeNamed("Shout", receive)
	skipping, skippingErr := bus.SubscribeNamed("Shout", receive, eventbus.SkipWhenSlow())
	p.subscriptions = append(p.subscriptions[:0], blocking, skipping, eventbus.Subscribe(bus, func(entity.Removed) {}))
	eventbus.Subscribe(bus, func(system.Computation) { p.Do(func() {}) }, eventbus.Once())
	return errors.Join(err, skippingErr)
}

func (p *player) draw() error {
	label, _ := p.World().Named("label")
	entity.Get[render.Text](p.World(), label).Value = strconv.Itoa(p.ticks)
	list, err := render.DisplayOf(p.World()).Draw(p, 0)
	if err == nil && len(list.Batches) > 0 {
		p.drawn++
	}
	return err
}

func (p *player) rewind() error {
	if !p.rewinds {
		return nil
	}
	return p.Restore(&p.snapshot)
}

func (p *player) reload() error {
	var file bytes.Buffer
	if err := save.Write(&file, p.Game); err != nil || !p.rewinds {
		return err
	}
	return save.Read(&file, p.Game)
}

// tooRare lists the kinds of event and action that have happened fewer than a number of times.
func (p *player) tooRare(times int) (what []string) {
	p.EventBus().Wait()
	seen := entity.Resource[EventCounts](p.World()).Seen
	names := append(countedEvents[:], "subscriber by name", "drawing")
	if p.ticks <= ticksBeforeOutput {
		names = names[:len(names)-1]
	}
	for i, n := range append(seen[:], int(p.received.Load()), p.drawn)[:len(names)] {
		if n < times {
			what = append(what, names[i])
		}
	}
	return what
}
