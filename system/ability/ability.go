package ability

import (
	"fmt"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/optional"
)

// Abilities is the component that lists what an entity can do. The list may be
// edited or replaced at any time; a countdown under way keeps its length.
type Abilities []Ability

// Ability is something that an entity can do only so often. Each use spends a
// charge, and the charges come back one at a time.
type Ability struct {
	// Name is unique among the entity's abilities.
	Name string `key:"required"`
	// Action, if set, is the input action whose press triggers the ability.
	Action string
	// Cooldown is the number of ticks that a charge takes to come back.
	Cooldown int
	// Charges is the number of uses that it can store. Unset, it is 1. With 0 the ability is refused as [Disabled].
	Charges optional.Int
	// WaitFor, if set, names a [Signal]. Each use then stops the countdown, until that signal starts it again.
	WaitFor string
	// Disabled refuses every use. Charges still come back.
	Disabled bool

	// Spent is the number of charges that have yet to come back. A new entity may start with some spent.
	Spent int
	// Waiting says that they will not start to until the signal comes.
	Waiting bool
	// Countdown is that of the next charge, if one is on its way.
	Countdown Timer `yaml:"-"`
}

// Left returns the number of charges that can be used now.
func (a Ability) Left() int { return max(a.Charges.Or(1)-a.Spent, 0) }

// Find returns the ability of that name, or nil. Write through it only if the list came from entity.Get.
func (list Abilities) Find(name string) *Ability {
	for i := range list {
		if list[i].Name == name {
			return &list[i]
		}
	}
	return nil
}

// Validate returns the [ErrInvalid] with which the list would fail a game, or nil.
func (list Abilities) Validate() error {
	for i := range list {
		if a := &list[i]; min(a.Cooldown, a.Charges.Or(1), a.Spent) < 0 {
			return fmt.Errorf("%w: ability %q has a negative Cooldown, Charges or Spent", ErrInvalid, a.Name)
		}
	}
	return list.validateNames()
}

func (list Abilities) validateNames() error {
	for i := range list {
		switch a := &list[i]; {
		case a.Name == "":
			return fmt.Errorf("%w: the ability at index %d has no name", ErrInvalid, i)
		case list.Find(a.Name) != a:
			return fmt.Errorf("%w: two abilities are named %q", ErrInvalid, a.Name)
		case a.Action != "" && input.Control(a.Action).Valid():
			return fmt.Errorf("%w: the Action of ability %q is the control %q; bind that to an action, and name the action", ErrInvalid, a.Name, a.Action)
		}
	}
	return nil
}

// Use spends a charge of an entity's ability and publishes [Used], or else
// publishes [Refused]. It reports which. It suits rules that choose an ability
// themselves, such as a jump that becomes a wall jump.
func Use(c *system.Context, id entity.ID, name string) bool {
	s := casterOf(c)
	return s.use(id, name)
}

// caster uses abilities on behalf of one system.
type caster struct {
	keeper
	c         *system.Context
	abilities entity.Access[Abilities]
}

func casterOf(c *system.Context) caster {
	return caster{keeperOf(c.World()), c, entity.Of[Abilities](c.World())}
}

func (s *caster) clockFor(id entity.ID) int32 {
	if t, _ := s.timed.Value(id); t.Entity == id {
		return t.Clock
	}
	return stopped
}

// list returns an entity's abilities, for writing. A handler may replace them, so ask again after publishing.
func (s *caster) list(id entity.ID) Abilities {
	if list := s.abilities.Get(id); list != nil {
		return *list
	}
	return nil
}

func (s *caster) use(id entity.ID, name string) bool {
	to, a := s.audience(s.clockFor(id)), s.list(id).Find(name)
	if why, refused := s.refusal(id, a); refused {
		announce(to, Refused{id, name, why})
		return false
	}
	a.Spent++
	if a.WaitFor != "" {
		a.Waiting = true
	}
	s.resume(id, a)
	announce(to, Used{id, name, a.Left()})
	return true
}

func (s *caster) refusal(id entity.ID, a *Ability) (why Reason, refused bool) {
	if a == nil {
		return Unknown, true
	}
	switch s.resume(id, a); {
	case a.Disabled, a.Charges.Or(1) <= 0:
		return Disabled, true
	case a.Waiting:
		return Waiting, a.Left() == 0
	}
	return Cooling, a.Left() == 0
}

// resume makes an ability's countdown agree with its other fields, whoever wrote them.
func (s *caster) resume(id entity.ID, a *Ability) {
	a.Waiting = a.Waiting && a.WaitFor != "" && a.Spent > 0
	switch {
	case a.Waiting:
		s.drop(&a.Countdown, id)
	case a.Spent > 0 && s.runs(a.Countdown, id, recharging):
	case a.Spent > 0 && a.Cooldown > 0:
		var err error
		a.Countdown, err = s.start(countdown{Entity: id, Job: recharging}, a.Cooldown)
		s.c.Fail(err)
	default:
		a.Spent = 0
		s.drop(&a.Countdown, id)
	}
}

// recharge gives a charge back to the ability whose countdown has ended.
func (s *caster) recharge(to audience, id entity.ID, t Timer) {
	list := s.list(id)
	i := slices.IndexFunc(list, func(a Ability) bool { return a.Countdown == t })
	if i < 0 || list[i].Spent <= 0 || list[i].Waiting {
		return
	}
	a := &list[i]
	a.Spent--
	s.resume(id, a)
	announce(to, Ready{id, a.Name, a.Left()})
}

// signal ends the wait of an entity's abilities, all before any handler hears of one.
func (s *caster) signal(id entity.ID, name string) {
	var room [4]Ready
	ready, list := room[:0], s.list(id)
	for i := range list {
		if a := &list[i]; a.Waiting && a.WaitFor == name {
			a.Waiting = false
			if s.resume(id, a); a.Spent == 0 {
				ready = append(ready, Ready{id, a.Name, a.Left()})
			}
		}
	}
	for _, e := range ready {
		announce(s.audience(s.clockFor(id)), e)
	}
}
