package ability

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
)

// Use spends a charge of an entity's ability and publishes [Used], or else publishes [Refused].
// It returns true if the ability was used. It suits rules that choose an ability
// themselves, such as a jump that becomes a wall jump.
func Use(c *system.Context, id entity.ID, name string) bool {
	rules := chargeRulesOf(c)
	return rules.use(id, name)
}

// chargeRules spends and restores the charges of abilities, and publishes the events that say so on behalf
// of one system. An ability has at most one countdown, which is for the next charge to come back.
type chargeRules struct {
	store     timerStore
	c         *system.Context
	abilities entity.Access[Abilities]
}

func chargeRulesOf(c *system.Context) chargeRules {
	return chargeRules{timerStoreOf(c.World()), c, entity.Of[Abilities](c.World())}
}

// list returns an entity's abilities for writing, or nil. A handler may replace them, so ask again after publishing.
func (r *chargeRules) list(id entity.ID) Abilities {
	if list := r.abilities.Get(id); list != nil {
		return *list
	}
	return nil
}

func (r *chargeRules) use(id entity.ID, name string) bool {
	to, a := r.store.audienceOf(r.c, r.store.clockOf(id)), r.list(id).Find(name)
	if why, refused := r.refusal(id, a); refused {
		publish(to, Refused{id, name, why})
		return false
	}
	a.Spent++
	if a.WaitFor != "" {
		a.Waiting = true
	}
	r.syncCountdown(id, a)
	publish(to, Used{id, name, a.Left()})
	return true
}

// refusal reports whether an ability, which may be nil, cannot be used, and if so why.
func (r *chargeRules) refusal(id entity.ID, a *Ability) (why Reason, refused bool) {
	if a == nil {
		return Unknown, true
	}
	r.syncCountdown(id, a) // the ability may have been edited in this tick
	switch {
	case a.Disabled, a.Charges.Or(1) <= 0:
		return Disabled, true
	case a.Waiting:
		return Waiting, a.Left() == 0
	}
	return Cooling, a.Left() == 0
}

// syncCountdown starts or stops an ability's countdown to agree with its other fields, which the game may have edited.
// A countdown runs while a charge is spent and no signal is awaited. With no cooldown, all charges come back at once.
func (r *chargeRules) syncCountdown(id entity.ID, a *Ability) {
	a.Waiting = a.Waiting && a.WaitFor != "" && a.Spent > 0
	running, recharging := r.store.isRunning(a.Countdown, id, forRecharge), a.Spent > 0 && !a.Waiting
	switch {
	case recharging && running:
		return
	case recharging && a.Cooldown > 0:
		var err error
		a.Countdown, err = r.store.start(countdown{Entity: id, Purpose: forRecharge}, a.Cooldown)
		r.c.Fail(err)
		return
	case !a.Waiting:
		a.Spent = 0
	}
	if running {
		r.store.free(a.Countdown.Slot)
	}
	a.Countdown = Timer{}
}

// recharge gives a charge back to the ability whose countdown has ended, unless an edit has made that countdown obsolete.
func (r *chargeRules) recharge(to audience, id entity.ID, ended Timer) {
	list := r.list(id)
	i := slices.IndexFunc(list, func(a Ability) bool { return a.Countdown == ended })
	if i < 0 || list[i].Spent <= 0 || list[i].Waiting {
		return
	}
	a := &list[i]
	a.Spent--
	r.syncCountdown(id, a)
	publish(to, Ready{id, a.Name, a.Left()})
}

// signal ends the wait of each of an entity's abilities that waits for name.
// It updates them all before it publishes any [Ready], since a handler may change the list.
func (r *chargeRules) signal(id entity.ID, name string) {
	ready, list := make([]Ready, 0, 4), r.list(id)
	for i := range list {
		if a := &list[i]; a.Waiting && a.WaitFor == name {
			a.Waiting = false
			if r.syncCountdown(id, a); a.Spent == 0 {
				ready = append(ready, Ready{id, a.Name, a.Left()})
			}
		}
	}
	for _, e := range ready {
		publish(r.store.audienceOf(r.c, r.store.clockOf(id)), e)
	}
}
