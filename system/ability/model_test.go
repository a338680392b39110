package ability_test

import (
	"fmt"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/ability"
)

// model is the package written naively: on every tick it takes one from each countdown whose entity is in a running scene.
type model struct {
	Tick       int
	Scenes     []string // in the order added
	Running    []string
	Entities   []modelEntity
	Countdowns []modelCountdown // in the order started
	Serial     int
	Log        []string
}

type modelEntity struct {
	ID        entity.ID // zero for the owner of a scene's own timers
	Name      string
	Owner     string
	Scenes    []string
	Dead      bool
	Abilities []ability.Ability
}

type modelCountdown struct {
	Serial, Entity, Left, Every int
	Ability                     string // the ability that it recharges, or
	Lifetime                    bool   // it is a lifetime, or else
	Note                        int    // the bell that it rings
	Timer                       ability.Timer
}

func (m *model) logf(format string, args ...any) {
	m.Log = append(m.Log, fmt.Sprint(m.Tick, " ", fmt.Sprintf(format, args...)))
}

func (m *model) start(c modelCountdown) {
	m.Serial++
	c.Serial = m.Serial
	m.Countdowns = append(m.Countdowns, c)
}

func (m *model) stop(which func(modelCountdown) bool) bool {
	before := len(m.Countdowns)
	m.Countdowns = slices.DeleteFunc(m.Countdowns, which)
	return len(m.Countdowns) < before
}

func (m *model) remove(i int) {
	m.Entities[i].Dead, m.Entities[i].Scenes = true, nil
	m.stop(func(c modelCountdown) bool { return c.Entity == i })
}

// firstRunning returns the first of an entity's scenes to run in a tick, or "".
func (m *model) firstRunning(i int) string {
	for _, s := range m.Scenes {
		if slices.Contains(m.Running, s) && slices.Contains(m.Entities[i].Scenes, s) {
			return s
		}
	}
	return ""
}

func (m *model) use(i, index int) {
	name, a := m.Entities[i].Name, &m.Entities[i].Abilities[index]
	charging := func(c modelCountdown) bool { return c.Entity == i && c.Ability == a.Name }
	switch {
	case a.Spent == a.Charges.Or(1) && a.Waiting:
		m.logf("%s refused %s waiting", name, a.Name)
		return
	case a.Spent == a.Charges.Or(1):
		m.logf("%s refused %s cooling", name, a.Name)
		return
	case a.WaitFor != "":
		a.Spent, a.Waiting = a.Spent+1, true
		m.stop(charging)
	case a.Cooldown > 0:
		if a.Spent++; !slices.ContainsFunc(m.Countdowns, charging) {
			m.start(modelCountdown{Entity: i, Left: a.Cooldown, Ability: a.Name})
		}
	}
	m.logf("%s used %s %d", name, a.Name, a.Charges.Or(1)-a.Spent)
}

func (m *model) signal(i int) {
	for j := range m.Entities[i].Abilities {
		switch a := &m.Entities[i].Abilities[j]; {
		case !a.Waiting:
		case a.Cooldown == 0:
			a.Spent, a.Waiting = 0, false
			m.logf("%s ready %s %d", m.Entities[i].Name, a.Name, a.Charges.Or(1))
		default:
			a.Waiting = false
			m.start(modelCountdown{Entity: i, Left: a.Cooldown, Ability: a.Name})
		}
	}
}

func (m *model) tick() {
	m.Tick++
	for i := range m.Countdowns {
		if c := &m.Countdowns[i]; m.firstRunning(c.Entity) != "" {
			c.Left--
		}
	}
	for _, s := range m.Scenes {
		due := func(c modelCountdown) bool { return c.Left == 0 && m.firstRunning(c.Entity) == s }
		for i := slices.IndexFunc(m.Countdowns, due); i >= 0; i = slices.IndexFunc(m.Countdowns, due) {
			c := m.Countdowns[i]
			if m.Countdowns[i].Left = c.Every; c.Every == 0 {
				m.Countdowns = slices.Delete(m.Countdowns, i, i+1)
			}
			m.finish(c)
		}
	}
}

func (m *model) finish(c modelCountdown) {
	t := &m.Entities[c.Entity]
	switch {
	case c.Lifetime:
		m.logf("%s expired", t.Name)
		m.remove(c.Entity)
	case c.Ability != "":
		a := ability.Abilities(t.Abilities).Find(c.Ability)
		if a.Spent--; a.Spent > 0 {
			m.start(modelCountdown{Entity: c.Entity, Left: a.Cooldown, Ability: a.Name})
		}
		m.logf("%s ready %s %d", t.Name, a.Name, a.Charges.Or(1)-a.Spent)
	default:
		m.logf("bell %d", c.Note)
		if i, ok := m.entityForBell(c.Note); ok {
			m.use(i, 0)
		}
	}
}

// entityForBell returns the entity whose first ability the handler of a bell uses, so that handlers start countdowns too.
func (m *model) entityForBell(note int) (int, bool) {
	return note, note < len(m.Entities) && !m.Entities[note].Dead && m.Entities[note].ID != 0
}
