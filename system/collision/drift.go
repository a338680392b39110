package collision

import "github.com/diorama/diorama/system/collision/internal/geom"

// A change of a body's scale, rotation or shape can move the centre of its collider while its position stays. That offset
// is the drift. The slider undoes it while the body is carried and pushed, and then makes it as a move that solids stop.

// holdCentre places the body's parts so that their centre is where it was before a drift, and
// returns the drift. If the drift is only rounding, it does nothing and returns zero.
func (m *slider) holdCentre(drift geom.Vec) geom.Vec {
	if !longerAndInRange(drift, 4*m.slack) {
		return geom.Vec{}
	}
	pose := widePose(&m.self.pose)
	pose.At = pose.At.Sub(drift)
	m.placeParts(pose)
	m.searched = false
	return drift
}

// releaseCentre undoes holdCentre. If the drift would take the centre into a solid, the body goes only as far as it can.
func (m *slider) releaseCentre(drift geom.Vec) {
	if drift == (geom.Vec{}) {
		return
	}
	m.placeParts(widePose(&m.self.pose))
	m.searched = false
	if held := m.at.Sub(drift); m.barred(held, m.at, nil) || m.fallsThrough(held) {
		touches := m.touches
		m.at = held
		m.ride(0, drift, stopAtBodies)
		m.touches = touches
	}
}
