package navigation

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/navigation/internal/crowd"
	"github.com/diorama/diorama/transform"
)

// agents is the cache type from which a tick reads. Its transforms are tagged read, so that agents at rest are not propagated.
type agents struct {
	ID       []entity.ID
	Agent    []Agent
	Local    []transform.Transform2d `cache:"read"`
	Velocity []motion.Velocity       `cache:"read,optional"`
}

// batch is a run of agents that one core takes through the stages of a tick. Each stage writes only
// to the batch, to its components, and to its own range of the crowd.
type batch struct {
	agents
	members  []crowd.Member
	moves    []crowd.Move
	children []child                 // the rows that have a parent, in order
	writable []transform.Transform2d // Local, if so many agents are awake that all count as written

	awake  int
	wishes []routeWish
	events []event
	moved  []int32 // rows whose Position must yet be written to the transform, if writable is nil
}

type child struct {
	row    int
	parent transform.GlobalTransform
}

type routeWish struct {
	row int
	wish
}

// event is an [Arrived], an [Unreachable] or a [Lost] that waits until every agent has moved.
type event struct {
	id, lost entity.ID
	status   Status
}

// movers takes a scene's agents through the stages of a tick: enrol, steer, the crowd's step, and finish.
type movers struct {
	world  *entity.World
	state  *state
	level  *level
	groups *groups
	guide  *guide
	delta  float32
	// wallsChanged says that the grid has changed since the last tick, so that no agent may sleep.
	wallsChanged bool
}

// enrol validates a batch's agents, finds where they are in the world, and has each join its group. It cannot run in parallel.
func (m *movers) enrol(b *batch) (entity.ID, error) {
	b.children = b.children[:0]
	groups := m.state.Groups
	var radius float32 // of the last agent that walks, and its size; most batches have one
	var size int32
	for i, id := range b.ID {
		a, member := &b.Agent[i], &b.members[i]
		if field, _ := a.fault(); field != "" {
			return id, a.Validate()
		}
		p := &a.progress
		if p.Agent != id {
			*p, a.Status, a.Velocity = progress{Agent: id}, Idle, mgl32.Vec2{}
		}
		from, to := b.Local[i].Position, b.Local[i].Position
		member.Flags = 0
		if from != p.Position || p.Radius != a.Radius {
			// Motion has carried the agent if it is exactly where its velocity would take it. The move is then made again, among the walls.
			if b.Velocity != nil && p.Radius == a.Radius && to == vec(p.Position).Add(vec(b.Velocity[i].Linear).Mul(m.delta)).Vec2() {
				from = p.Position
			} else {
				member.Flags = crowd.Fresh
			}
		}
		if parent := m.world.Parent(id); parent != 0 {
			pose, _ := transform.Global(m.world, parent)
			b.children = append(b.children, child{i, pose})
			from, to = pose.PointToWorld2d(from), pose.PointToWorld2d(to)
			p.Flags.set(settled, p.Flags&settled != 0 && from == p.World)
			p.World = from
		}
		if !inWorld(to[0], to[1]) || !inWorld(from[0], from[1]) {
			return id, fmt.Errorf("%w: the Agent's position %v must be finite and within %g", ErrInvalid, to, MaxAgentRange)
		}
		member.At = vec(from)
		b.moves[i] = crowd.Move{To: member.At, Shove: vec(to).Sub(member.At), Last: vec(p.Last)}

		goal := goal{Follow: a.Follow, Size: flying}
		if a.Follow == 0 && a.Goal.IsSet() {
			goal.Point, goal.HasPoint = a.Goal.Or(mgl32.Vec2{}), true
		}
		if !a.Flying {
			if a.Radius != radius {
				if radius, size = a.Radius, m.level.sizeOf(a.Radius); size > 2*MaxRadiusCells {
					return id, fmt.Errorf("%w: the Agent's Radius is %v, and must be at most %d cells of the grid, of %v each", ErrInvalid, radius, MaxRadiusCells, m.level.walls.CellSize)
				}
			}
			goal.Size = size
		}
		if old := linked(groups, p.Group); old == nil || old.Goal != goal {
			m.regroup(a, old, goal)
			member.Flags, groups = crowd.Fresh, m.state.Groups
		}
		t := &m.groups.tallies[p.Group-1]
		if t.members++; a.Status == AtGoal {
			t.arrivedArea += float32(a.Radius * a.Radius)
		} else if goal.exists() {
			t.travellers++
		}
	}
	return 0, nil
}

// regroup moves an agent from a group, which may be nil, to that of a goal.
func (m *movers) regroup(a *Agent, old *group, to goal) {
	p, from := &a.progress, goal{}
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
	if resized.Size = to.Size; resized != to && !(a.Status == NoWay && p.Route != 0) { // a new size alone, as from a new grid, is no new goal
		a.Status = Idle
	}
	p.Group = link
}

// steer decides how each agent of a batch wants to walk, and tells the crowd.
func (m *movers) steer(b *batch) {
	b.awake, b.wishes, b.events = 0, b.wishes[:0], b.events[:0]
	perSecond := 1 / m.delta
	for i := range b.Agent {
		a, member, move := &b.Agent[i], &b.members[i], &b.moves[i]
		p, before := &a.progress, a.Status
		t := traveller{Agent: a, group: &m.state.Groups[p.Group-1], at: member.At, fresh: member.Flags&crowd.Fresh != 0}
		tally := &m.groups.tallies[p.Group-1]
		var w way
		switch {
		case tally.lost:
			b.events = append(b.events, event{id: b.ID[i], lost: a.Follow})
			a.Follow, a.Status = 0, Idle
		case !t.group.Goal.exists():
			a.Status = Idle
		default:
			if w = m.guide.steer(&t, m.delta); w.wants {
				b.wishes = append(b.wishes, routeWish{i, wish{t.at.Vec2(), t.group.Target, a.Radius}})
			}
			if a.Status != before && a.Status != Moving {
				b.events = append(b.events, event{id: b.ID[i], status: a.Status})
			}
		}
		member.Heading, move.Stride = t.walk(&w, m.delta)
		if move.Stride == 0 && p.Pace != (mgl32.Vec2{}) {
			move.Last = crowd.Vec{}
		}
		p.Pace = member.Heading.Mul(move.Stride * perSecond).Vec2()
		member.Radius, member.Weight, member.Left, member.Group = a.Radius, a.Weight.Or(1), w.left, tally.crowdGroup
		if a.Flying {
			member.Flags |= crowd.Flying
		}
		if t.group.Goal.HasPoint {
			if beyond := w.left - t.stop - 2*a.Radius; a.Status == AtGoal {
				member.Flags |= crowd.Arrived
			} else if beyond < 0 || float32(beyond*beyond) < float32(gatherArea*tally.arrivedArea) {
				member.Flags |= crowd.Arriving
			}
		}
		if p.Flags&settled != 0 && move.Stride == 0 && move.Shove.IsZero() && a.Status != Moving && !t.fresh && !m.wallsChanged {
			member.Flags |= crowd.Asleep
		} else {
			b.awake++
		}
	}
}

// finish writes the crowd's results to a batch's components.
func (m *movers) finish(b *batch) {
	b.moved = b.moved[:0]
	children, perSecond := b.children, 1/m.delta
	for i := range b.Agent {
		a, member, move := &b.Agent[i], &b.members[i], &b.moves[i]
		p := &a.progress
		var parent *transform.GlobalTransform
		if len(children) > 0 && children[0].row == i {
			parent, children = &children[0].parent, children[1:]
		}
		if member.Flags&crowd.Asleep != 0 {
			p.Flags.set(settled, !move.Woken)
			continue
		}
		a.Velocity, p.Last, p.Radius = move.Walked.Mul(perSecond).Vec2(), mgl32.Vec2{}, a.Radius
		if move.Shove.IsZero() {
			p.Last = move.To.Sub(member.At).Vec2()
		}
		still := move.To == member.At && move.Shove.IsZero()
		p.Flags.set(settled, still && move.Stride == 0)
		p.Flags.set(stalled, move.Stalled)
		p.Flags.set(queued, move.Queued && move.Walked.Dot(member.Heading) < float32(queuedPace*move.Stride))
		if p.Position = b.Local[i].Position; still {
			continue
		}
		if parent == nil {
			p.Position = move.To.Vec2()
		} else if local, ok := parent.PointToLocal2d(move.To.Vec2()); ok {
			p.Position = vec(local).Vec2()
		}
		if b.writable != nil {
			b.writable[i].Position = p.Position
		} else {
			b.moved = append(b.moved, int32(i))
		}
	}
}

// An agent that is sent to a point has also arrived when those that got there first hold it up. That counts only within a circle
// round the point, which grows with their number. Otherwise a whole queue would arrive, one behind another, however far back it reached.
const (
	// queuedPace is the fraction of its speed below which an agent is held up.
	queuedPace = 0.2
	// gatherArea is the area of the circle, as a fraction of that of the agents which have arrived.
	gatherArea = 0.5
)
