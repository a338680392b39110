package input

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/eventbus"
)

// InjectedTouch is the posted event with which tests and scripts put a finger on the screen, move it and
// lift it, beside the fingers of the devices. A bad one fails the game.
type InjectedTouch struct {
	ID       int        // tells the fingers apart
	Position mgl32.Vec2 // like a cursor's; ignored when the finger is lifted
	// Phase is PointerDown or PointerMove, which both put the finger at Position, or PointerUp or PointerCancel.
	Phase PointerPhase
}

// pointerEnd returns the phase of a pointer that has gone for this reason.
func (why changeCause) pointerEnd() PointerPhase {
	if why == byPlayer {
		return PointerUp
	}
	return PointerCancel
}

func (s tracker) publishPointer(p Pointer, phase PointerPhase, at mgl32.Vec2) {
	eventbus.Publish(s.bus, RawPointer{Pointer: p, Phase: phase, Position: at, tracker: s})
}

// moveMouse puts the cursor and the mouse pointer at a position.
func (s tracker) moveMouse(to mgl32.Vec2) {
	s.Cursor, s.Raw.Pointer = to, to
	s.publishPointer(Pointer{}, PointerMove, to)
}

// turnWheel gives the game a turn of the wheel, unless it is claimed. A vertical turn is also a press and an immediate release.
func (s tracker) turnWheel(notches mgl32.Vec2) {
	eventbus.Publish(s.bus, RawPointer{Phase: PointerWheel, Position: s.Raw.Pointer, Wheel: notches, tracker: s})
	claimed := s.Raw.WheelClaimed
	if s.Raw.WheelClaimed = false; !claimed && notches[1] != 0 {
		turn := Level{wheelUp, 0, 1}
		if notches[1] < 0 {
			turn.Control = wheelDown
		}
		s.Held = append(s.Held, turn)
		s.scanControls(byPlayer)
		claimed = s.claimed(string(turn.Control), 0)
		s.resolveActions()
		s.Held = slices.DeleteFunc(s.Held, turn.sameControl)
		s.scanControls(byPlayer)
	}
	if !claimed {
		s.Turned = s.Turned.Add(notches)
	}
}

// scanFingers copies the fingers that are down now into list, which is Raw.Fingers or Raw.InjectedFingers.
// It publishes the fingers that have gone, and then those that have moved or are new.
func (s tracker) scanFingers(list *[]Touch, now []Touch, why changeCause) {
	before := append(make([]Touch, 0, MaxActive), *list...)
	*list = append((*list)[:0], now...)
	for _, t := range before {
		if indexOfTouch(now, t.ID) < 0 {
			s.publishPointer(Pointer{true, t.ID}, why.pointerEnd(), t.Position)
			s.Raw.ClaimedFingers = slices.DeleteFunc(s.Raw.ClaimedFingers, func(id int) bool { return id == t.ID })
		}
	}
	for _, t := range now {
		switch i := indexOfTouch(before, t.ID); {
		case i < 0 && why != byRestore:
			s.useDevice(DeviceTouch)
			s.publishPointer(Pointer{true, t.ID}, PointerDown, t.Position)
		case i >= 0 && before[i] != t:
			s.publishPointer(Pointer{true, t.ID}, PointerMove, t.Position)
		}
	}
	s.Touches = slices.DeleteFunc(append(append(s.Touches[:0], s.Raw.Fingers...), s.Raw.InjectedFingers...), s.fingerClaimed)
	if len(s.Touches) > 0 {
		s.Cursor = s.Touches[0].Position
	}
}

func (s *State) fingerClaimed(t Touch) bool { return slices.Contains(s.Raw.ClaimedFingers, t.ID) }

// touchReachesGame reports whether the control Touch is down for the game: whether a finger that is not claimed is on the screen.
func (s *State) touchReachesGame() bool {
	unclaimed := func(t Touch) bool { return !s.fingerClaimed(t) }
	// Held can have Touch before the fingers are known, while adoptHeldControls runs.
	onDevice := levelOf(s.Held, Level{Control: touchControl}) > 0 && (len(s.Raw.Fingers) == 0 || slices.ContainsFunc(s.Raw.Fingers, unclaimed))
	return onDevice || slices.ContainsFunc(s.Raw.InjectedFingers, unclaimed)
}

// applyInjectedTouch puts down, moves or lifts a finger on behalf of a test or a script.
func (s tracker) applyInjectedTouch(e InjectedTouch) error {
	if err := checkPoint(e.Position); err != nil {
		return err
	}
	now, why := slices.Clone(s.Raw.InjectedFingers), byPlayer
	switch i := indexOfTouch(now, e.ID); {
	case e.Phase > PointerCancel:
		return fmt.Errorf("%w: a finger cannot have the phase %d", ErrInvalid, e.Phase)
	case e.Phase == PointerCancel:
		why = byCancel
		fallthrough
	case e.Phase == PointerUp:
		now = slices.DeleteFunc(now, func(t Touch) bool { return t.ID == e.ID })
	case i >= 0:
		now[i].Position = e.Position
	case len(now) == MaxHeld:
		return fmt.Errorf("%w: %d injected fingers are down, which is the limit", ErrInvalid, MaxHeld)
	default:
		now = append(now, Touch{e.ID, e.Position})
	}
	s.scanFingers(&s.Raw.InjectedFingers, now, why)
	s.resolveActions()
	return nil
}

func indexOfTouch(touches []Touch, id int) int {
	return slices.IndexFunc(touches, func(t Touch) bool { return t.ID == id })
}
