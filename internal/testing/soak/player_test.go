package soak_test

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"sync/atomic"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/render"
)

// player runs a game, and changes it from between its ticks.
type player struct {
	*game.Game
	ticks    int // that it has run, rewound ones too
	rewinds  bool
	snapshot game.Snapshot

	subscriptions []eventbus.Subscription
	heard         atomic.Int64 // by its subscribers by name
	drawn         int
}

// chores each fall due first within one opening, and then at intervals that drift against the director's act.
var chores = []struct {
	first, every int
	do           func(*player) error
}{
	{0, 257, (*player).resubscribe},
	{2, 61, func(p *player) error {
		return p.EventBus().PublishNamed("Shout", Shout{[]string{strconv.Itoa(p.ticks)}})
	}},
	{8, 97, func(p *player) error { return eventbus.Post(p.EventBus(), input.Injected{Name: "jump", Value: 1}) }},
	{10, 97, func(p *player) error { return eventbus.Post(p.EventBus(), input.Injected{Name: "jump"}) }},
	{44, 1009, func(p *player) error { return p.SnapshotInto(&p.snapshot) }},
	{53, 1009, (*player).rewind},
	{62, 251, (*player).draw},
	{70, 20011, (*player).reload},
}

const (
	// opening is the number of ticks within which everything has happened once.
	opening = 80
	// unseen is the part of that before the first frame is drawn and the first file written.
	unseen = 60
)

func newPlayer(seed uint64, rewinds bool) (*player, error) {
	g, err := newGame(seed)
	return &player{Game: g, rewinds: rewinds}, err
}

func (p *player) play(ticks int) error {
	for end := p.ticks + ticks; p.ticks < end; p.ticks++ {
		for _, c := range chores {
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
	bus, hear := p.EventBus(), func(Shout) { p.heard.Add(1) }
	patient, err := bus.SubscribeNamed("Shout", hear)
	hasty, hastyErr := bus.SubscribeNamed("Shout", hear, eventbus.SkipWhenSlow())
	p.subscriptions = append(p.subscriptions[:0], patient, hasty, eventbus.Subscribe(bus, func(entity.Removed) {}))
	eventbus.Subscribe(bus, func(system.Computation) { p.Do(func() {}) }, eventbus.Once())
	return errors.Join(err, hastyErr)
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

// idle names what has not happened so many times.
func (p *player) idle(times int) (what []string) {
	p.EventBus().Wait()
	seen := entity.Resource[Tally](p.World()).Seen
	names := append(kinds[:], "subscriber by name", "drawing")
	if p.ticks <= unseen {
		names = names[:len(names)-1]
	}
	for i, n := range append(seen[:], int(p.heard.Load()), p.drawn)[:len(names)] {
		if n < times {
			what = append(what, names[i])
		}
	}
	return what
}
