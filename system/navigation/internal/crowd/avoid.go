package crowd

import (
	"math"
	"slices"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/spatial"
	"github.com/diorama/diorama/transform/fmath"
)

const (
	// slop is the overlap that is left alone, as a fraction of the sum of two radii. It lets touching members come to rest.
	slop = 0.01
	// deepOverlap is the distance below which two members part in a jittered direction, as a fraction of the sum of their radii.
	deepOverlap = 0.7
	// momentumKept is the fraction of its last step that a member which stands and overlaps others takes again.
	momentumKept = 0.95
	// reversalKept is the fraction of a walker's step that is taken if it goes against the last one. That damps shaking.
	reversalKept = 0.25
	// minPush is the shortest push that moves a member, as a fraction of its radius.
	minPush = 0.001
	// minWalk is the fraction of its stride below which a member that is held up waits instead of creeping.
	minWalk = 0.05
	// minDetour is the least fraction of its stride with which a member walks round a single neighbour.
	minDetour = 0.25
	// sameWay is the cosine of the widest angle between the headings of two members that queue although their goals differ.
	sameWay = 0.5
	// maxResistance is the fraction of a member's stride that those which go other ways can take from it. Since it
	// is below 1, two streams that meet in a corridor always get through each other.
	maxResistance = 0.5
	// walkerAdvantage multiplies the weight of a member that walks, against that of one which stands.
	walkerAdvantage = 4
)

// blocker is a neighbour that has the right of way.
type blocker struct {
	towards Vec     // of length 1
	gap     float32 // how far the member may walk in that direction
}

// neighbourEffects sums up what a member's neighbours mean for its move.
type neighbourEffects struct {
	blockers  []blocker
	push      Vec     // out of its overlaps with the neighbours that go its way, or with all if it stands
	crossPush Vec     // out of its overlaps with the neighbours that go other ways; maxResistance limits it
	shares    float32 // the sum, over its overlaps, of the fraction of each that it must remove; the lighter of two has the greater
	sidestep  float32 // its urge to turn left, or right if negative
	queued    bool    // as in a Move
}

// gatherNeighbours fills in the part's effects for sorted[self].
//
// This is the inner loop of a tick. Whether a neighbour is ahead, and whether it overlaps, cannot be predicted,
// so those are worked out with arithmetic. The branches that are left go the same way for most of a crowd.
func (c *Crowd) gatherNeighbours(p *part, self int) {
	sorted, near, e := c.grid.sorted, p.find(&c.grid, self), &p.effects
	m := &sorted[self]
	e.blockers, e.crossPush, e.sidestep, e.queued = grow.Resized(e.blockers, len(near)), Vec{}, 0, false
	var push Vec
	var shares float32
	blockers, weight := 0, m.effectiveWeight()
	for _, j := range near {
		o := &sorted[j]
		if (o.Flags^m.Flags)&Flying != 0 {
			continue
		}
		towards, touching := o.At.Sub(m.At), m.Radius+o.Radius
		distance := fmath.Sqrt(towards.Dot(towards))
		if deep := float32(deepOverlap * touching); distance > deep {
			towards = towards.Mul(1 / distance)
		} else {
			towards = jitteredDirection(towards, float32(0.5*(deep-distance))+float32(1e-3*deep), self, int(j))
		}
		ahead, depth := towards.Dot(m.Heading), float32((1-slop)*touching)-distance
		theirs := o.effectiveWeight()
		share := keepIf(theirs/(weight+theirs), oneIf(depth > 0))
		out := towards.Mul(-depth * share)
		shares += share
		if o.Flags&Asleep != 0 && depth > 0 {
			p.woken = append(p.woken, c.grid.source[j])
		}

		var inFront int // 1 if o has the right of way
		switch {
		case m.Flags&walking == 0:
		case m.Group == o.Group && (o.Flags&Arrived == 0 || m.Flags&Arriving != 0):
			// An order by distance has no cycles, in which all would wait for ever.
			inFront = oneIf(o.Remaining < m.Remaining) | oneIf(o.Flags&walking == 0)
			e.queued = e.queued || o.Flags&Arrived != 0 && ahead > 0
		case m.Flags&Impatient != 0:
			continue
		case m.Heading.Dot(o.Heading) > sameWay:
			inFront = oneIf(ahead+towards.Dot(o.Heading) > 0)
		default:
			e.crossPush = e.crossPush.Add(out)
			e.sidestep += float32(sideToPass(m.Heading, towards, m.Heading.Dot(o.Heading)) * spatial.Max(ahead, 0))
			continue
		}
		push = push.Add(out)
		gap := distance - touching
		e.blockers[blockers] = blocker{towards, keepIf(gap, oneIf(gap > 0))}
		blockers += inFront & oneIf(ahead > 0) & oneIf(m.Weight <= 2*o.Weight)
	}
	e.blockers, e.push, e.shares = e.blockers[:blockers], push, shares
}

// oneIf compiles to a comparison with no branch.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// keepIf returns x if keep is 1, and 0 if it is 0.
func keepIf(x float32, keep int) float32 {
	return math.Float32frombits(math.Float32bits(x) & -uint32(keep))
}

func (m *Member) effectiveWeight() float32 {
	if m.Flags&walking != 0 {
		return float32(m.Weight * walkerAdvantage)
	}
	return m.Weight
}

// avoid returns the displacement that its own walk and its neighbours give a member.
func (e *neighbourEffects) avoid(m *Member, move *Move) Vec {
	var by Vec
	if m.Flags&walking != 0 {
		heading := m.Heading
		if e.sidestep != 0 {
			heading = heading.Add(heading.Perp().Mul(spatial.Max(-1, spatial.Min(e.sidestep, 1))))
			heading = heading.Mul(1 / fmath.Sqrt(heading.Dot(heading)))
		}
		if m.Flags&(FlanksLeft|FlanksRight) != 0 {
			heading = flank(e.blockers, heading, move.Stride, m.Flags&FlanksLeft != 0)
		}
		by = walkAmong(e.blockers, heading, move.Stride, m.Flags&Impatient != 0)
	}
	move.Walked, move.Queued, move.Pushed = by, e.queued, e.shares > 0
	if e.shares > 0 {
		// Dividing by the sum of the shares keeps a Jacobi iteration from overshooting, however many neighbours push.
		relaxation := 1 / spatial.Max(1, 0.5+e.shares)
		by = by.Add(separation(m, move, e.push.Mul(relaxation), e.crossPush.Mul(relaxation)))
	}
	if m.Flags&walking != 0 && by.Dot(move.Last) < 0 {
		by = by.Mul(reversalKept)
	}
	return by
}

// separation returns how far a member's overlaps move it, given the push and crossPush of its neighbourEffects.
func separation(m *Member, move *Move, push, crossPush Vec) Vec {
	if m.Flags&walking == 0 {
		// Pushes alone spread a heap as slowly as diffusion. Momentum makes that a wave, and ends with the overlap.
		push = push.Add(move.Last.Mul(momentumKept))
		if length := fmath.Sqrt(push.Dot(push)); length > m.Radius {
			push = push.Mul(m.Radius / length)
		}
	} else if excess := -crossPush.Dot(m.Heading) - float32(maxResistance*spatial.Max(move.Walked.Dot(m.Heading), 0)); excess > 0 {
		crossPush = crossPush.Add(m.Heading.Mul(excess))
	}
	push = push.Add(crossPush)
	if least := float32(minPush * m.Radius); push.Dot(push) < float32(least*least) {
		return Vec{}
	}
	return push
}

// sideToPass returns 1 to pass a neighbour on the left, and -1 for the right. It takes the side that is nearer,
// but prefers the right, and more so against oncoming members, which makes lanes form. alike is the cosine between the two headings.
func sideToPass(heading, towards Vec, alike float32) float32 {
	if heading.Cross(towards) < float32(0.15*spatial.Min(alike, 0))-0.01 {
		return 1
	}
	return -1
}

// walkAmong returns as much of a stride as runs into no blocker. It slides along each in
// turn, and then shortens the result, since sliding along one may lead into another.
func walkAmong(blockers []blocker, heading Vec, stride float32, impatient bool) Vec {
	walk := heading.Mul(stride)
	if len(blockers) == 0 {
		return walk
	}
	for _, b := range blockers {
		excess := walk.Dot(b.towards) - b.gap
		walk = walk.Sub(b.towards.Mul(keepIf(excess, oneIf(excess > 0))))
	}
	if least := float32(minDetour * stride); len(blockers) == 1 && !impatient && walk.Dot(walk) < float32(least*least) {
		// Straight behind one neighbour there is nothing to slide on, and a file would form instead of a crowd.
		towards := blockers[0].towards
		return towards.Mul(spatial.Min(walk.Dot(towards), blockers[0].gap)).Add(towards.Perp().Mul(least * sideToPass(heading, towards, 0)))
	}
	least := float32(minWalk * stride)
	if impatient { // shuffling has got it nowhere, so it waits for a real opening
		least = float32(minDetour * stride)
	}
	for _, b := range blockers[:len(blockers)-1] {
		if into := walk.Dot(b.towards); into > b.gap+float32(0.01*least) {
			walk = walk.Mul(b.gap / into)
		}
	}
	if walk.Dot(walk) < float32(least*least) || walk.Dot(heading) < 0 {
		return Vec{}
	}
	return walk
}

// flank turns a heading to one side, by the least angle at which a whole stride runs into no blocker. Tick by tick, that follows
// the outline of the blockers, out of the notches in which walkAmong would stop. If there is no such angle, it returns the heading.
func flank(blockers []blocker, heading Vec, stride float32, left bool) Vec {
	side, turned := float32(2*oneIf(left)-1), heading
	for range len(blockers) + 1 {
		i := slices.IndexFunc(blockers, func(b blocker) bool { return float32((turned.Dot(b.towards)-1e-3)*stride) > b.gap })
		if i < 0 {
			return turned
		}
		b := blockers[i]
		cos := spatial.Min(b.gap/stride, 1)
		turned = b.towards.Mul(cos).Add(b.towards.Perp().Mul(side * fmath.Sqrt(1-float32(cos*cos))))
	}
	return heading
}

// jitteredDirection returns the direction of an offset between two members, after moving its end by up to some amount along each axis.
// Swapping the two reverses it. Members on one spot would have no direction without that, and those
// that are pressed into one line along a wall would never leave the line.
func jitteredDirection(offset Vec, amount float32, from, to int) Vec {
	h := (uint32(min(from, to))*0x9e3779b1 ^ uint32(max(from, to))) * 0x85ebca6b
	h = (h ^ h>>15) * 0xc2b2ae35
	if from > to {
		amount = -amount
	}
	offset = offset.Add(Vec{X: float32(int16(h) | 1), Y: float32(int16(h>>16) | 1)}.Mul(amount * 0x1p-15))
	if length := fmath.Sqrt(offset.Dot(offset)); length > 0 {
		return offset.Mul(1 / length)
	}
	return Vec{X: 1}
}
