package navigation

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/navigation/internal/crowd"
	"github.com/diorama/diorama/transform"
)

// prepare validates a batch's agents, finds where they are in the world, and puts each in the group of its goal.
// With an error it returns the agent at fault. It edits the shared groups, so it cannot run in parallel.
func (m *stages) prepare(b *batch) (entity.ID, error) {
	b.children = b.children[:0]
	var radius float32 // radius and size memoise the last call of widthInCells, since most batches have one radius
	var size int32
	for i, id := range b.ID {
		a := &b.Agent[i]
		if field, _ := a.invalidField(); field != "" {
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
				if radius, size = a.Radius, m.level.widthInCells(a.Radius); size > 2*MaxRadiusCells {
					return id, fmt.Errorf("%w: the Agent's Radius is %v, and must be at most %d cells of the grid, of %v each; set a larger Config.CellSize", ErrInvalid, radius, MaxRadiusCells, m.level.walls.CellSize)
				}
			}
			wanted = size
		}
		group := linked(m.state.Groups, p.Group)
		if group == nil || group.Goal.Size != wanted || !a.has(&group.Goal) {
			m.regroup(a, group, a.goal(wanted))
			b.members[i].Flags, group = crowd.Fresh, linked(m.state.Groups, p.Group)
		}
		stats := &m.groups.stats[p.Group-1]
		if stats.members++; a.Status == AtGoal {
			stats.arrivedArea += float32(a.Radius * a.Radius)
			stats.arrivedRadii += a.Radius
			stats.arrivedOffset = stats.arrivedOffset.Add(b.members[i].At.Sub(vec(group.Target)))
		} else if group.Goal.exists() {
			stats.enRoute++
		}
	}
	return 0, nil
}

// goal returns the key of the agent's group, given its width in cells.
func (a *Agent) goal(size int32) goal {
	if a.Follow != 0 || !a.Goal.IsSet() {
		return goal{Follow: a.Follow, Size: size}
	}
	return goal{Point: a.Goal.Or(mgl32.Vec2{}), HasPoint: true, Size: size}
}

// has reports whether g is the agent's goal, whatever its Size. It is quicker than building a goal to compare.
func (a *Agent) has(g *goal) bool {
	return a.Follow == g.Follow && (a.Follow != 0 || a.Goal.IsSet() == g.HasPoint && a.Goal[0].Or(0) == g.Point[0] && a.Goal[1].Or(0) == g.Point[1])
}

// place tells the crowd where an agent starts its move, and how far a motion.Velocity has carried it since the
// last tick. Any other change of position or radius marks it crowd.Fresh. It reports false if the position is out of range.
func (m *stages) place(b *batch, row int) bool {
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
			p.Flags.set(trapped, p.Flags&trapped != 0 && to == last)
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
	move.External, move.Last, move.Trapped, move.Woken = to.Sub(from), crowd.Vec(p.Last), p.Flags&trapped != 0, false
	return inWorld(to.X, to.Y) && inWorld(from.X, from.Y)
}

// regroup moves an agent from a group, which may be nil, to that of a goal. If the new goal is close
// to the old, the agent keeps its route, and the new group may take over the old one's flow field.
func (m *stages) regroup(a *Agent, old *group, to goal) {
	p, from := &a.Progress, goal{}
	if old != nil {
		from = old.Goal
	}
	link := m.groups.join(to)
	if m.groups.isSameDestination(&from, &to) {
		m.groups.stats[p.Group-1].successor = link
	} else {
		p.Route = 0
		p.Flags &^= direct
	}
	// A new goal resets the status, so that Arrived or Unreachable is emitted for it. A new size alone, as from a new
	// grid, is no new goal. Nor is a small move of an unreachable one, which would emit Unreachable on every tick.
	resized := from
	if resized.Size = to.Size; resized != to && (a.Status != NoWay || p.Route == 0) {
		a.Status = Idle
	}
	p.Group = link
}
