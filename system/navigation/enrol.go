package navigation

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/navigation/internal/crowd"
	"github.com/diorama/diorama/transform"
)

// enrol validates a batch's agents, finds where they are in the world, and has each join its group. It cannot run in parallel.
func (m *movers) enrol(b *batch) (entity.ID, error) {
	b.children = b.children[:0]
	var radius float32 // of the last agent that walks, and its size; most batches have one
	var size int32
	for i, id := range b.ID {
		a := &b.Agent[i]
		if field, _ := a.fault(); field != "" {
			return id, a.Validate()
		}
		p := &a.Progress
		if p.Agent != id {
			*p, a.Status, a.Velocity = Progress{Agent: id}, Idle, mgl32.Vec2{}
		}
		if !m.place(b, i) {
			return id, fmt.Errorf("%w: the Agent's position %v must be finite and within %g in the world", ErrInvalid, b.Local[i].Position, MaxAgentRange)
		}
		wanted := int32(flying)
		if !a.Flying {
			if a.Radius != radius {
				if radius, size = a.Radius, m.level.sizeOf(a.Radius); size > 2*MaxRadiusCells {
					return id, fmt.Errorf("%w: the Agent's Radius is %v, and must be at most %d cells of the grid, of %v each", ErrInvalid, radius, MaxRadiusCells, m.level.walls.CellSize)
				}
			}
			wanted = size
		}
		group := linked(m.state.Groups, p.Group)
		if group == nil || group.Goal.Size != wanted || !a.has(&group.Goal) {
			m.regroup(a, group, a.goal(wanted))
			b.members[i].Flags, group = crowd.Fresh, linked(m.state.Groups, p.Group)
		}
		t := &m.groups.tallies[p.Group-1]
		if t.members++; a.Status == AtGoal {
			t.arrivedArea += float32(a.Radius * a.Radius)
		} else if group.Goal.exists() {
			t.travellers++
		}
	}
	return 0, nil
}

func (a *Agent) goal(size int32) goal {
	if a.Follow != 0 || !a.Goal.IsSet() {
		return goal{Follow: a.Follow, Size: size}
	}
	return goal{Point: a.Goal.Or(mgl32.Vec2{}), HasPoint: true, Size: size}
}

// has is a quick way to compare the agent's goal with another, apart from its size.
func (a *Agent) has(g *goal) bool {
	return a.Follow == g.Follow && (a.Follow != 0 || a.Goal.IsSet() == g.HasPoint && a.Goal[0].Or(0) == g.Point[0] && a.Goal[1].Or(0) == g.Point[1])
}

// place tells the crowd where an agent starts its move. It reports false if that is out of range.
func (m *movers) place(b *batch, row int) bool {
	a, member, move := &b.Agent[row], &b.members[row], &b.moves[row]
	p, to := &a.Progress, vec(b.Local[row].Position)
	from := to
	member.Flags = 0
	if last := crowd.Vec(p.Position); to != last || p.Radius != a.Radius {
		// Motion has carried the agent if it is exactly where its velocity would take it. The move is then made again, among the walls.
		if b.Velocity != nil && p.Radius == a.Radius && to == last.Add(vec(b.Velocity[row].Linear).Mul(m.delta)) {
			from = last
		} else {
			member.Flags = crowd.Fresh
		}
	}
	if parent := m.world.Parent(b.ID[row]); parent != 0 {
		pose, _ := transform.Global(m.world, parent)
		b.children = append(b.children, child{row, pose})
		from, to = vec(pose.PointToWorld2d(from.Vec2())), vec(pose.PointToWorld2d(to.Vec2()))
		p.Flags.set(settled, p.Flags&settled != 0 && xy(from) == p.World)
		p.World = xy(from)
	}
	member.At = from
	move.Shove, move.Last, move.Woken = to.Sub(from), crowd.Vec(p.Last), false
	return inWorld(to.X, to.Y) && inWorld(from.X, from.Y)
}

// regroup moves an agent from a group, which may be nil, to that of a goal.
func (m *movers) regroup(a *Agent, old *group, to goal) {
	p, from := &a.Progress, goal{}
	if old != nil {
		from = old.Goal
	}
	link := m.groups.join(to)
	if m.groups.isNudge(&from, &to) {
		m.groups.tallies[p.Group-1].heir = link
	} else {
		p.Route = 0
		p.Flags &^= direct
	}
	resized := from
	if resized.Size = to.Size; resized != to && (a.Status != NoWay || p.Route == 0) { // a new size alone, as from a new grid, is no new goal
		a.Status = Idle
	}
	p.Group = link
}
