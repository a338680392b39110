package navigation

import (
	"math"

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
	writable []transform.Transform2d // Local again, if the whole batch has been marked as written; otherwise nil

	awake     int  // counts the agents that the crowd must move
	hasOrders bool // an agent's GoTo was called lately, so the next tick must run to update its flags
	newRoutes []newRoute
	events    []event
	moved     []int32 // rows whose Position must yet be written to the transform, if writable is nil
}

// child is an agent that has a parent, whose space its position is stored in.
type child struct {
	row    int
	parent transform.GlobalTransform
}

// newRoute is an agent's request for its first route. Routes are shared state, so plan adds them after the parallel stage.
type newRoute struct {
	row int
	routeQuery
}

// event is an [Arrived], an [Unreachable] or a [Lost] that waits until every agent has moved.
type event struct {
	id     entity.ID
	lost   entity.ID // for a Lost, the entity that was followed; otherwise 0
	status Status    // AtGoal for an Arrived, and NoWay for an Unreachable
}

// stages takes a scene's agents through the stages of a tick: prepare, steer, the crowd's step, and finish.
type stages struct {
	world            *entity.World
	state            *state
	level            *level
	groups           *groups
	wayfinder        *wayfinder
	delta, perSecond float32 // the length of a tick, and 1 over that
	// wallsChanged says that the grid has changed since the last tick, so that no agent may sleep.
	wallsChanged bool
}

// steer decides how each agent of a batch wants to walk, and tells the crowd.
func (m *stages) steer(b *batch) {
	b.awake, b.hasOrders, b.newRoutes, b.events = 0, false, b.newRoutes[:0], b.events[:0]
	var t agentTick
	var link int32 // the previous agent's group; neighbours in a batch mostly share one, so it is looked up only when it differs
	var stats *groupStats
	for i := range b.Agent {
		a, member := &b.Agent[i], &b.members[i]
		if a.Progress.Group != link {
			link = a.Progress.Group
			t.group, stats = &m.state.Groups[link-1], &m.groups.stats[link-1]
			t.field, t.target = m.wayfinder.fields.fieldOf(t.group), vec(t.group.Target)
		}
		t.Agent, t.at, t.fresh = a, member.At, member.Flags&crowd.Fresh != 0
		if flags := &a.Progress.Flags; *flags&(ordered|wasOrdered) != 0 {
			if *flags&(ordered|wasOrdered) == ordered && t.isAwayFromGoal(stats) {
				a.Status, a.Progress.Route, t.fresh = Moving, 0, true
			}
			flags.set(wasOrdered, *flags&ordered != 0)
			*flags &^= ordered
			b.hasOrders = true
		}
		if stats.lost {
			b.events = append(b.events, event{id: b.ID[i], lost: a.Follow})
			a.Follow = 0
		}
		if before := a.Status; stats.lost || !t.group.Goal.exists() {
			a.Status, t.testsSight = Idle, false
			t.wait(0, onTheWay)
		} else if m.wayfinder.steer(&t, m.delta); a.Status != before && a.Status != Moving {
			b.events = append(b.events, event{id: b.ID[i], status: a.Status})
		}
		if t.outcome == needsRoute {
			b.newRoutes = append(b.newRoutes, newRoute{i, t.routeQuery()})
		}
		if m.fillMember(&t, stats, member, &b.moves[i]); member.Flags&crowd.Asleep == 0 {
			b.awake++
		}
	}
}

// fillMember fills in what the crowd needs to know of an agent that has found its way.
func (m *stages) fillMember(t *agentTick, stats *groupStats, member *crowd.Member, move *crowd.Move) {
	p := &t.Progress
	heading, stride := t.walk(m.delta)
	if stride == 0 && p.Pace != (xy{}) {
		move.Last = crowd.Vec{}
	}
	p.Pace, move.Stride = xy(heading.Mul(stride*m.perSecond)), stride
	member.Heading, member.Radius, member.Weight, member.Remaining, member.Group = heading, t.Radius, t.Weight.Or(1), t.remaining, stats.crowdGroup
	if t.Flying {
		member.Flags |= crowd.Flying
	}
	if t.Status != Moving {
		p.Nearest, p.Waited = math.MaxFloat32, 0
	} else if t.isImpatient(m.delta) {
		member.Flags |= crowd.Impatient
	}
	switch {
	case t.group.Goal.HasPoint:
		if beyond := t.remaining - t.stop - 2*t.Radius; t.Status == AtGoal {
			member.Flags |= crowd.Arrived
		} else if beyond < 0 || float32(beyond*beyond) < float32(gatherArea*stats.arrivedArea) {
			member.Flags |= crowd.Arriving
		}
	case t.Status == Moving && t.remaining-t.stop < float32(2*flankRange*t.Radius):
		member.Flags |= t.flankFlags(stats)
	default:
		p.Flanked = 0
	}
	if p.Flags&settled != 0 && stride == 0 && move.External.IsZero() && t.Status != Moving && !t.fresh && !m.wallsChanged {
		member.Flags |= crowd.Asleep
	}
}

// finish writes the crowd's results to a batch's components.
func (m *stages) finish(b *batch) {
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
		if move.External.IsZero() {
			p.Last = xy(move.To.Sub(member.At))
		}
		still := move.To == member.At && move.External.IsZero()
		p.Flags.set(settled, still && move.Stride == 0)
		p.Flags.set(pushed, move.Pushed)
		p.Flags.set(stalled, move.Stalled)
		p.Flags.set(trapped, move.Trapped)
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
