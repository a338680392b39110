package ui

// This file finds the widget to which an arrow key or a gamepad moves the focus.

// neighbour returns the nearest widget in a direction. If there is none, it wraps round to the furthest in the opposite direction.
// It leaves a scrolling ancestor only once that is scrolled to its end. Until then it scrolls one step, and returns nil.
func (s scope) neighbour(from *node, d direction) *node {
	start := from.box
	for area := from.scroller(); area != nil; area = area.parent.scroller() {
		if to := s.nearest(from, start, d, area); to != nil || area.scrollBy(float64(d.y*area.ems(scrollStepEms))) {
			return to
		}
		start = start.movedInto(area.box)
	}
	if to := s.nearest(from, start, d, nil); to != nil {
		return to
	}
	return s.furthest(from, direction{-d.x, -d.y})
}

// furthest returns the widget that is furthest from another in a direction, or nil if none lies that way.
// Those that are scrolled out of sight count as being at the edge of what shows, and how far out they are only breaks ties.
func (s scope) furthest(from *node, d direction) (best *node) {
	var bestCost float32
	for n := range s.focusables {
		along, across := distance(from.box.movedInto(from.clip), n.box.movedInto(n.clip), d)
		unclipped, _ := distance(from.box, n.box, d)
		if cost := across - along - float32(unclipped/1024); n != from && along >= 0 && (best == nil || cost < bestCost) {
			best, bestCost = n, cost
		}
	}
	return best
}

// nearest returns the widget that is closest to a box in a direction, among those inside an area, or among all if that is nil.
// One that is scrolled out of sight further in counts as being at the edge of what shows, so that those in view are preferred.
func (s scope) nearest(from *node, start box, d direction, area *node) (best *node) {
	var bestCost float32
	for n := range s.focusables {
		if n == from || area != nil && !n.within(area) {
			continue
		}
		target, penalty := n.box, float32(0)
		if inner := n.parent.scroller(); inner != area && inner != nil {
			if from.within(inner) { // it has been searched already
				continue
			}
			target = target.movedInto(inner.box)
			penalty = abs(target.top - n.box.top)
		}
		along, across := distance(start, target, d)
		if cost := along + across + penalty; along >= 0 && (best == nil || cost < bestCost) {
			best, bestCost = n, cost
		}
	}
	return best
}

// distance returns the space between two boxes in a direction, which is negative unless the second lies beyond the first,
// and a cost for being out of line. That is high if the boxes do not overlap across the direction, and otherwise only breaks ties.
func distance(from, to box, d direction) (along, across float32) {
	if d.y == 0 { // transpose
		from, to, d = box{from.top, from.left, from.bottom, from.right}, box{to.top, to.left, to.bottom, to.right}, direction{y: d.x}
	}
	if along = to.top - from.bottom; d.y < 0 {
		along = from.top - to.bottom
	}
	const touching = 0.5 // neighbours with no gap may overlap by rounding
	apart := max(to.left-from.right, from.left-to.right, 0)
	return along + touching, float32(4*apart) + float32(abs(to.centre()[0]-from.centre()[0])/1024)
}
