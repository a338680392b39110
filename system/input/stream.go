package input

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// maxEdges is how many presses and releases of one action or control a [Delta] carries. More gather only while a match stalls.
const maxEdges = 8

// stream turns one local player's records into the Data of deltas. Each call of take is for one tick of the simulation.
type stream struct {
	gathered Record // what the player holds, with the presses and releases since the last take
	sent     Record // the simulation's State.Next for the player, once it has had all that was taken

	cursor, aim, sentAim mgl32.Vec2
	clicked              bool     // a mouse button or Touch has gone down or come up since the last take, at cursor
	commands             [][]byte // encoded operations, oldest first
}

// gather adds a tick of the local game.
func (s *stream) gather(r *Record, cursor mgl32.Vec2) {
	s.gathered.Active.gather(&r.Active)
	s.gathered.Controls.gather(&r.Controls)
	for e := range r.Controls.all() {
		if e.Presses|e.Releases != 0 && Control(e.Name).isPointer() {
			s.cursor, s.clicked = cursor, true
		}
	}
}

// gather makes the list hold what a later one does, and adds that one's presses and releases to its own. It leaves out axes.
func (l *Entries) gather(later *Entries) {
	for e := range l.all() {
		if e.Value != 0 && later.get(e.Name).Name == "" {
			l.set(e.Name, 0)
		}
	}
	for e := range later.all() {
		to := l.findOrFree(e.Name)
		if e.Axis || to == nil {
			continue
		}
		down := e.wasDown()
		if to.Down && !down {
			to.countEdge(false)
		}
		for range int(e.Presses) + int(e.Releases) {
			down = !down
			to.countEdge(down)
		}
		to.Name, to.Value, to.Down = e.Name, e.Value, e.Down
	}
}

// restart is for a simulation that has just brought the player to rest. What is still held will go down with no press.
func (s *stream) restart() {
	s.gathered.clearEdges()
	s.sent, s.sentAim, s.clicked = Record{}, mgl32.Vec2{}, false
}

// isIdle reports whether the player holds nothing, and has nothing to send.
func (s *stream) isIdle() bool {
	return s.gathered.Active.empty() && s.gathered.Controls.empty() && s.aim == s.sentAim && len(s.commands) == 0
}

// take appends what has changed since the last call.
func (s *stream) take(data []byte) []byte {
	limit := len(data) + MaxDelta
	if s.clicked {
		data, s.clicked = appendPoint(data, opCursor, s.cursor), false
	}
	if s.aim != s.sentAim {
		data, s.sentAim = appendPoint(data, opAim, s.aim), s.aim
	}
	set := func(l levelChange) {
		if longer := appendLevel(data, l, &s.sent); len(longer) <= limit && len(l.name) <= math.MaxUint8 {
			data = longer
			l.applyTo(&s.sent)
		}
	}
	for l := range releasesOf(&s.sent) { // what a load brought back, or a release that did not fit
		if l.listIn(&s.gathered).get(l.name).Name == "" {
			set(l)
		}
	}
	for _, control := range [...]bool{true, false} { // controls first, as their events come
		for e := range (levelChange{control: control}).listIn(&s.gathered).all() {
			s.sendEntry(e, control, set)
		}
	}
	for len(s.commands) > 0 && len(data)+len(s.commands[0]) <= limit {
		data, s.commands = append(data, s.commands[0]...), slices.Delete(s.commands, 0, 1)
	}
	s.gathered.clearEdges()
	s.sent.clearEdges()
	return data
}

// sendEntry calls set with the changes that give the simulation an entry's presses and releases, and then its value.
func (s *stream) sendEntry(e *Entry, control bool, set func(levelChange)) {
	list := levelChange{control: control}.listIn(&s.sent)
	setDown := func(down, noPress bool) {
		if l := (levelChange{name: e.Name, control: control}); list.get(e.Name).Down != down {
			if down {
				l.value, l.noPress = fullValue, noPress
			}
			set(l)
		}
	}
	down, edges := e.wasDown(), int(e.Presses)+int(e.Releases)
	if down && edges > 0 && !list.get(e.Name).Down { // the release of what the simulation never saw go down
		down, edges = false, edges-1
	}
	setDown(down, true)
	for range min(edges, maxEdges-edges%2) {
		down = !down
		setDown(down, false)
	}
	setDown(e.Down, true)

	// Rounding must not carry the value across the threshold at which it would go down or come up.
	value := uint8(math.Round(float64(e.Value) * fullValue))
	if e.Down {
		value = max(value, releaseThreshold*fullValue+1)
	} else {
		value = min(value, fullValue/2)
	}
	if list.get(e.Name).Value != float32(value)/fullValue {
		set(levelChange{name: e.Name, control: control, value: value})
	}
}
