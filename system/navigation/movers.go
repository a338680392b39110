package navigation

import (
	"fmt"
	"math"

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
	world            *entity.World
	state            *state
	level            *level
	groups           *groups
	guide            *guide
	delta, perSecond float32 // the length of a tick, and 1 over that
	// wallsChanged says that the grid has changed since the last tick, so that no agent may sleep.
	wallsChanged bool
}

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

// steer decides how each agent of a batch wants to walk, and tells the crowd.
func (m *movers) steer(b *batch) {
	b.awake, b.wishes, b.events = 0, b.wishes[:0], b.events[:0]
	var t traveller
	var link int32 // to the group of the last agent, which is mostly that of the next
	var tally *tally
	for i := range b.Agent {
		a, member := &b.Agent[i], &b.members[i]
		if a.Progress.Group != link {
			link = a.Progress.Group
			t.group, tally = &m.state.Groups[link-1], &m.groups.tallies[link-1]
			t.field, t.target = m.guide.fields.fieldOf(t.group), vec(t.group.Target)
		}
		t.Agent, t.at, t.fresh = a, member.At, member.Flags&crowd.Fresh != 0
		if tally.lost {
			b.events = append(b.events, event{id: b.ID[i], lost: a.Follow})
			a.Follow = 0
		}
		if before := a.Status; tally.lost || !t.group.Goal.exists() {
			a.Status, t.looks = Idle, false
			t.wait(0, onTheWay)
		} else if m.guide.steer(&t, m.delta); a.Status != before && a.Status != Moving {
			b.events = append(b.events, event{id: b.ID[i], status: a.Status})
		}
		if t.outcome == needsRoute {
			b.wishes = append(b.wishes, routeWish{i, t.wish()})
		}
		if m.describe(&t, tally, member, &b.moves[i]); member.Flags&crowd.Asleep == 0 {
			b.awake++
		}
	}
}

// describe fills in what the crowd needs to know of an agent that has found its way.
func (m *movers) describe(t *traveller, tally *tally, member *crowd.Member, move *crowd.Move) {
	p := &t.Progress
	heading, stride := t.walk(m.delta)
	if stride == 0 && p.Pace != (xy{}) {
		move.Last = crowd.Vec{}
	}
	p.Pace, move.Stride = xy(heading.Mul(stride*m.perSecond)), stride
	member.Heading, member.Radius, member.Weight, member.Left, member.Group = heading, t.Radius, t.Weight.Or(1), t.left, tally.crowdGroup
	if t.Flying {
		member.Flags |= crowd.Flying
	}
	if t.Status != Moving {
		p.Nearest, p.Waited = math.MaxFloat32, 0
	} else if t.isImpatient(m.delta) {
		member.Flags |= crowd.Impatient
	}
	if t.group.Goal.HasPoint {
		if beyond := t.left - t.stop - 2*t.Radius; t.Status == AtGoal {
			member.Flags |= crowd.Arrived
		} else if beyond < 0 || float32(beyond*beyond) < float32(gatherArea*tally.arrivedArea) {
			member.Flags |= crowd.Arriving
		}
	}
	if p.Flags&settled != 0 && stride == 0 && move.Shove.IsZero() && t.Status != Moving && !t.fresh && !m.wallsChanged {
		member.Flags |= crowd.Asleep
	}
}

// finish writes the crowd's results to a batch's components.
func (m *movers) finish(b *batch) {
	b.moved = b.moved[:0]
	children := b.children
	for i := range b.Agent {
		a, member, move := &b.Agent[i], &b.members[i], &b.moves[i]
		p := &a.Progress
		var parent *transform.GlobalTransform
		if len(children) > 0 && children[0].row == i {
			parent, children = &children[0].parent, children[1:]
		}
		if member.Flags&crowd.Asleep != 0 {
			p.Flags.set(settled, !move.Woken)
			continue
		}
		velocity := move.Walked.Mul(m.perSecond)
		a.Velocity[0], a.Velocity[1], p.Last, p.Radius = velocity.X+0, velocity.Y+0, xy{}, a.Radius // adding 0 turns -0 into 0
		if move.Shove.IsZero() {
			p.Last = xy(move.To.Sub(member.At))
		}
		still := move.To == member.At && move.Shove.IsZero()
		p.Flags.set(settled, still && move.Stride == 0)
		p.Flags.set(pushed, move.Pushed)
		p.Flags.set(stalled, move.Stalled)
		p.Flags.set(queued, move.Queued && (move.Walked.Dot(member.Heading) < float32(queuedPace*move.Stride) || member.Flags&crowd.Impatient != 0))
		if p.Position = xy(vec(b.Local[i].Position)); still {
			continue
		}
		if parent == nil {
			p.Position = xy(move.To)
		} else if local, ok := parent.PointToLocal2d(move.To.Vec2()); ok {
			p.Position = xy(vec(local))
		}
		if b.writable != nil {
			p.Position.store(&b.writable[i])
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
