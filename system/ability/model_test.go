package ability_test

import (
	"fmt"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/ability"
)

// model is the package written naively: on every tick it takes one from each count that runs.
type model struct {
	Tick    int
	Scenes  []string // in the order added
	Running []string
	Things  []thing
	Counts  []count // in the order started
	Serial  int
	Log     []string
}

type thing struct {
	ID     entity.ID // zero for the owner of a scene's own timers
	Name   string
	Owner  string
	In     []string
	Dead   bool
	Skills []ability.Ability
}

type count struct {
	Serial, Thing, Left, Every int
	Skill                      string // the ability that it recharges, or
	Fatal                      bool   // it is a lifetime, or else
	Note                       int    // the bell that it rings
	Timer                      ability.Timer
}

func (m *model) note(format string, args ...any) {
	m.Log = append(m.Log, fmt.Sprint(m.Tick, " ", fmt.Sprintf(format, args...)))
}

func (m *model) start(c count) {
	m.Serial++
	c.Serial = m.Serial
	m.Counts = append(m.Counts, c)
}

func (m *model) stop(which func(count) bool) bool {
	before := len(m.Counts)
	m.Counts = slices.DeleteFunc(m.Counts, which)
	return len(m.Counts) < before
}

func (m *model) kill(i int) {
	m.Things[i].Dead, m.Things[i].In = true, nil
	m.stop(func(c count) bool { return c.Thing == i })
}

// firstRunning returns the first of a thing's scenes to run in a tick, or "".
func (m *model) firstRunning(i int) string {
	for _, s := range m.Scenes {
		if slices.Contains(m.Running, s) && slices.Contains(m.Things[i].In, s) {
			return s
		}
	}
	return ""
}

func (m *model) use(i, skill int) {
	name, a := m.Things[i].Name, &m.Things[i].Skills[skill]
	charging := func(c count) bool { return c.Thing == i && c.Skill == a.Name }
	switch {
	case a.Spent == a.Charges.Or(1) && a.Waiting:
		m.note("%s refused %s waiting", name, a.Name)
		return
	case a.Spent == a.Charges.Or(1):
		m.note("%s refused %s cooling", name, a.Name)
		return
	case a.WaitFor != "":
		a.Spent, a.Waiting = a.Spent+1, true
		m.stop(charging)
	case a.Cooldown > 0:
		if a.Spent++; !slices.ContainsFunc(m.Counts, charging) {
			m.start(count{Thing: i, Left: a.Cooldown, Skill: a.Name})
		}
	}
	m.note("%s used %s %d", name, a.Name, a.Charges.Or(1)-a.Spent)
}

func (m *model) signal(i int) {
	for j := range m.Things[i].Skills {
		switch a := &m.Things[i].Skills[j]; {
		case !a.Waiting:
		case a.Cooldown == 0:
			a.Spent, a.Waiting = 0, false
			m.note("%s ready %s %d", m.Things[i].Name, a.Name, a.Charges.Or(1))
		default:
			a.Waiting = false
			m.start(count{Thing: i, Left: a.Cooldown, Skill: a.Name})
		}
	}
}

func (m *model) tick() {
	m.Tick++
	for i := range m.Counts {
		if c := &m.Counts[i]; m.firstRunning(c.Thing) != "" {
			c.Left--
		}
	}
	for _, s := range m.Scenes {
		due := func(c count) bool { return c.Left == 0 && m.firstRunning(c.Thing) == s }
		for i := slices.IndexFunc(m.Counts, due); i >= 0; i = slices.IndexFunc(m.Counts, due) {
			c := m.Counts[i]
			if m.Counts[i].Left = c.Every; c.Every == 0 {
				m.Counts = slices.Delete(m.Counts, i, i+1)
			}
			m.finish(c)
		}
	}
}

func (m *model) finish(c count) {
	t := &m.Things[c.Thing]
	switch {
	case c.Fatal:
		m.note("%s expired", t.Name)
		m.kill(c.Thing)
	case c.Skill != "":
		a := ability.Abilities(t.Skills).Find(c.Skill)
		if a.Spent--; a.Spent > 0 {
			m.start(count{Thing: c.Thing, Left: a.Cooldown, Skill: a.Name})
		}
		m.note("%s ready %s %d", t.Name, a.Name, a.Charges.Or(1)-a.Spent)
	default:
		m.note("bell %d", c.Note)
		if i, ok := m.summoned(c.Note); ok {
			m.use(i, 0)
		}
	}
}

// summoned returns the thing whose first ability a bell's handler uses.
func (m *model) summoned(note int) (int, bool) {
	return note, note < len(m.Things) && !m.Things[note].Dead && m.Things[note].ID != 0
}
