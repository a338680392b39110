package collision

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/collision/internal/geom"
)

// solidGroup is the solids that have the same displacement, as all the parts of a vehicle have. A solid's displacement
// is how far its move would have carried the body's centre. The slider tests either the group's solids alone or all
// the others, so that a rider is not stopped by its own platform. With no displacement it tests every solid.
type solidGroup struct {
	displacement geom.Vec
	only         bool
}

func (m *slider) filterBy(c solidGroup) {
	if c != m.group {
		m.group, m.searched = c, false
	}
}

// push is the move of a solidGroup that may have run into the body.
type push struct {
	fastMove
	displacement geom.Vec
	solid        entity.ID // one of the group
}

// moveOf returns a collider's move, or zero if it is not fast. A body that the game has
// just put somewhere was not in the way of what the game wrote before that.
func (m *slider) moveOf(id entity.ID) fastMove {
	if m.shifting { // the body has met the other solids' moves already
		if id == m.attached.solid {
			return m.attached.fastMove
		}
		return fastMove{}
	}
	for _, scene := range m.scenes {
		if move, ok := scene.fast.of[id]; ok {
			if m.teleported {
				move.whole = move.travel
			}
			return move
		}
	}
	return fastMove{}
}

// displacementOf puts a body that has kept up with fast solids in their group.
func (m *slider) displacementOf(id entity.ID) geom.Vec {
	if scene, state := m.sceneOf(id); !m.shifting && state != nil && state.keptUpAt == scene.pass && state.movedWithAt == scene.pass {
		return state.movedWith
	}
	return m.moveOf(id).whole.Ahead(m.centre.Sub(m.carried), 1)
}

// sameDisplacement allows for the rounding of poses, from which the displacements of written moves come.
// A solid that has no displacement, such as a wall, is in no group, however short that group's displacement is.
func (m *slider) sameDisplacement(a, b geom.Vec) bool {
	if a == (geom.Vec{}) || b == (geom.Vec{}) {
		return false
	}
	return a.Sub(b).Len() <= max(min(16*m.slack, m.short/4), a.Len()*0x1p-14)
}

// carry takes the body along a path that ends where it is, and stops it at solids. The path is that of a tween,
// a moving parent or its own turn. Solids with the given displacement have come along with the body, and do not count.
func (m *slider) carry(path geom.Path, displacement geom.Vec) {
	end, back := m.at, path.Behind(m.centre).Neg()
	if !longerAndInRange(back, 0) {
		return
	}
	m.filterBy(solidGroup{displacement: displacement})
	defer m.filterBy(solidGroup{})
	start := end.Add(back)
	if !longerAndInRange(back, m.short) && !m.barred(start, end, nil) {
		return
	}
	touches, chords := m.touches, geom.Chords(path.Turn)
	m.at = start
	for i, from := 1, back; i <= chords; i++ {
		to := path.Back(m.centre, 1-float64(i)/float64(chords)).Sub(m.centre)
		m.ride(0, to.Sub(from), stopAtBodies)
		from = to
	}
	// A body that has only been pressed into a surface is left to separate.
	stopped := m.at
	if m.at = end; m.barred(start, end, nil) || longerAndInRange(stopped.Sub(end), 4*m.slack) && m.deepest(false).id == 0 {
		m.at = stopped
	} else {
		m.touches = touches
	}
}

// pushAll lets the fast solids push the body, and reports whether it got out of the way of all. Ridden is the displacement of its floor.
func (m *slider) pushAll(ridden geom.Vec, includeOneWay bool) (free bool) {
	m.pushes = m.pushes[:0]
	for _, scene := range m.scenes {
		for _, p := range scene.fast.pushesOn(m.self.id) {
			if displacement := m.displacementOf(p.solid); displacement != (geom.Vec{}) {
				m.pushes = append(m.pushes, push{m.moveOf(p.solid), displacement, p.solid})
			}
		}
	}
	slices.SortStableFunc(m.pushes, func(a, b push) int { return compareVecs(a.displacement, b.displacement) })
	free = true
	for i, s := range m.pushes {
		if i == 0 || !m.sameDisplacement(s.displacement, m.pushes[i-1].displacement) {
			free = m.pushBy(s, m.sameDisplacement(s.displacement, ridden) || m.sameDisplacement(s.displacement, m.carried), includeOneWay) && free
		}
	}
	return free
}

// pushBy keeps the body ahead of a solidGroup, and reports false if something else left no room for that. As the group sees
// it, the body comes from the other side and slides along it. If that way is barred, the body goes with the group.
// A body that is aboard has followed the group's arc already, unless something stopped it.
func (m *slider) pushBy(s push, aboard, includeOneWay bool) bool {
	by := s.displacement.Sub(m.carried).Sub(m.at)
	if !longerAndInRange(by, m.short) {
		return true
	}
	start, velocity, touches, drop := m.at, m.velocity, m.touches, m.drop
	m.drop = drop || !includeOneWay
	m.pusher = s.solid
	m.filterBy(solidGroup{s.displacement, true})
	defer m.filterBy(solidGroup{})
	if aboard {
		s.whole.Turn = 0
	}
	pushes := m.slideThrough(s.whole, by)
	m.at, m.velocity, m.touches, m.drop = start, velocity, touches, drop
	if pushes[0].Len() <= m.slack {
		return true
	}
	m.movedWith, m.pushed = s.displacement, true
	// The path of a turning or written solid is a guess, and its final pose is exact. So if
	// the solid still overlaps the body from the side that it came from, separation does better.
	if s.whole != s.travel || s.whole.Turn != 0 || aboard {
		if deepest := m.deepest(includeOneWay); deepest.normal.Dot(pushes[0].Unit()) > 0.7 && !m.barred(start.Add(by), start, nil) {
			return true
		}
	}
	m.filterBy(solidGroup{s.displacement, false})
	for _, push := range pushes {
		m.at = start
		m.ride(0, push, pushBodies)
		if start.Add(push).Sub(m.at).Len() <= 4*m.slack {
			return true
		}
	}
	left := start.Add(pushes[1]).Sub(m.at)
	if left.Dot(by.Unit()) <= m.short {
		return true
	}
	// Being pressed into other bodies is better than being left behind the solid.
	m.filterKind(onlyNonBodies)
	m.ride(0, left, stopAtBodies)
	m.filterKind(anySolid)
	return false
}

// slideThrough slides the body to where it is, from an offset, along the arc on which a solidGroup with a path sees it come.
// It returns two offsets that would keep the body ahead: to where the slide ends, and to where it first touched.
func (m *slider) slideThrough(path geom.Path, by geom.Vec) (pushes [2]geom.Vec) {
	start, chords, touched := m.at, geom.Chords(path.Turn), false
	m.at = start.Add(by)
	// Rounding, or a turn, may have hidden that the two were flush.
	if deepest := m.deepest(false); -deepest.value < m.short {
		m.at = m.at.Sub(deepest.normal.Mul(deepest.value))
	}
	for i, from := 1, by; i <= chords; i++ {
		var to geom.Vec
		if left := 1 - float64(i)/float64(chords); i < chords {
			back := m.carried.Add(start).Mul(-left)
			to = back.Add(path.Ahead(m.centre.Add(start).Add(back), left))
		}
		if m.slide(to.Sub(from)); !touched && len(m.legs) > 0 {
			pushes[1], touched = m.legs[0].from.Add(m.legs[0].by).Sub(start), m.legs[0].by != to.Sub(from)
		}
		from = to
	}
	pushes[0] = m.at.Sub(start)
	return pushes
}
