package input

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/system"
)

// tracker keeps a game's [State] up to date. The system that [Install] adds gives it each posted [Report] and [Injected].
//
// Each such event is first published as raw events, whose handlers may claim controls and pointers (raw.go).
// What is not claimed is resolved into actions at once (resolve.go). That builds State.Next and queues edges,
// so a press and a release between two ticks are both seen. Then, in each tick's
// Input phase, beginTick makes Next the players' records, and publishEdges sends the events.
type tracker struct {
	*State
	*settings
	bus *eventbus.Bus
}

func trackerOf(c *system.Context) tracker {
	s := Of(c.World())
	return tracker{s, s.ownSettings(), c.Bus()}
}

// applyReport takes in a new state of the devices.
func (s tracker) applyReport(r Report) error {
	if err := r.validate(); err != nil {
		return err
	}
	s.adoptHeldControls(r.Before)
	s.Held, s.Screen = r.appendHeld(s.Held[:0]), cmp.Or(r.Screen, s.Screen)
	if r.Cursor != s.Mouse { // a mouse at rest does not take the cursor back from a touch
		s.Mouse = r.Cursor
		s.moveMouse(r.Cursor)
	}
	why := byPlayer
	if r.Repeated {
		why = byRestore
	} else if r.Cancelled {
		why = byCancel
	}
	s.scanFingers(&s.Raw.Fingers, r.Touches, why)
	s.scanControls(why)
	if r.Wheel != (mgl32.Vec2{}) {
		s.turnWheel(r.Wheel)
	}
	s.resolveActions()
	return nil
}

// applyInjected holds or releases an action or control on behalf of a test or a script.
func (s tracker) applyInjected(e Injected) error {
	if err := s.checkInjected(e, s.bindings); err != nil {
		return err
	}
	if c := Control(e.Name); e.Player == 0 || c.Valid() && !c.onPad() { // the keyboard, mouse and screen are player 1's
		e.Player = 1
	}
	s.Injected = slices.DeleteFunc(s.Injected, func(o Injected) bool { return o.Name == e.Name && o.Player == e.Player })
	if e.Value > 0 {
		s.Injected = append(s.Injected, e)
	}
	s.scanControls(byPlayer)
	s.resolveActions()
	return nil
}

// beginTick gives each player the record for a new tick, from what has gathered in Next, Levels and Edges since the last.
func (s tracker) beginTick() {
	if s.Stale || s.dirty {
		s.resolveActions()
	}
	s.Wheel, s.Turned = s.Turned, mgl32.Vec2{}
	var holdsControl [MaxPlayers]bool
	for _, l := range s.Levels {
		holdsControl[playerOf(l.Pad)-1] = true
	}
	for p := range s.Next {
		if now, next := &s.Players[p].Active, &s.Next[p].Active; !now.empty() || !next.empty() {
			*now = *next
			now.deriveAxes(s.bindings.Axes)
			next.clearEdges()
		}
		// A control that was tapped between two ticks is only in Edges.
		if controls := &s.Players[p].Controls; holdsControl[p] || len(s.Edges) > 0 || !controls.empty() {
			s.updateControls(controls, p+1)
		}
	}
}

// publishEdges publishes the queued presses and releases. Edges that the handlers queue wait for the next tick.
func (s tracker) publishEdges() {
	due := len(s.Edges)
	for i := range due {
		switch e := s.Edges[i]; {
		case e.Control:
			eventbus.Publish(s.bus, ControlPressed{Control(e.Name), e.Player})
		case e.Down:
			eventbus.Publish(s.bus, Pressed{e.Name, e.Player, e.Cursor})
		default:
			eventbus.Publish(s.bus, Released{e.Name, e.Player, e.Cursor})
		}
	}
	s.Edges = append(s.Edges[:0], s.Edges[due:]...)
}

// playerOf returns the player who has a gamepad, unless a binding says otherwise. Pad 0 is the keyboard, mouse and screen.
func playerOf(pad int) int { return min(max(pad, 1), MaxPlayers) }

// updateControls turns a player's Record.Controls of the last tick into that of the new one. Only the presses
// of controls are queued in Edges, so a release is inferred: from a second press, or from a level that has fallen.
func (s tracker) updateControls(list *Entries, player int) {
	list.clearEdges()
	for _, e := range s.Edges {
		if e.Control && playerOf(e.Player) == player {
			list.set(e.Name, 0) // a control that was down must have come up before this press
			list.set(e.Name, 1)
		}
	}
	for e := range list.all() { // a control that is not in Levels is at rest
		e.Value = 0
	}
	for _, l := range s.Levels {
		if playerOf(l.Pad) != player {
			continue
		}
		if e := list.findOrFree(string(l.Control)); e != nil {
			e.Name, e.Value, e.Down = string(l.Control), l.Value, e.Down || slices.ContainsFunc(s.Down, l.sameControl)
		}
	}
	for e := range list.all() {
		if e.Down && e.Value < releaseThreshold {
			list.set(e.Name, e.Value)
		}
	}
}

// adoptHeldControls deals with controls that were held before a report, but that a restore has made the game forget.
// They go down without a press event. Otherwise the key that loads a game would load it again. Releases are still queued.
func (s tracker) adoptHeldControls(before []Level) {
	if !slices.ContainsFunc(before, func(l Level) bool { return levelOf(s.Held, l) < l.Value }) {
		return
	}
	s.Held = append(s.Held[:0], before...)
	s.scanControls(byRestore)
	s.resolveWithoutPresses()
}

// resolveWithoutPresses is resolveActions for controls that were held all along, and so cause no press event.
func (s tracker) resolveWithoutPresses() {
	from := len(s.Edges)
	s.resolveActions()
	s.dropPresses(from)
}

// dropPresses removes the presses from the queued edges, starting at an index.
func (s tracker) dropPresses(from int) {
	kept := s.Edges[:from]
	for _, e := range s.Edges[from:] {
		switch {
		case e.Control: // drop the ControlPressed
		case e.Down: // drop the Pressed, and take it off the record's count
			s.Next[e.Player-1].Active.findOrFree(e.Name).Presses--
		default:
			kept = append(kept, e)
		}
	}
	s.Edges = kept
}
