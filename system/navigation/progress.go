package navigation

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/transform"
)

// Progress is what an [Agent] remembers from tick to tick. It is exported so that it can be encoded, and a game has no use for it.
type Progress struct {
	Agent        entity.ID // the owner; in a component that was copied to another entity it differs, and the Progress is reset
	Position     xy        // where the last tick left it, in its parent's space
	World        xy        // where the last tick found it in the world, if it has a parent
	Last         xy        // its step in the last tick, for crowd.Move.Last
	Pace         xy        // the velocity at which it tried to walk, whatever stopped it
	Anchor       xy        // where it was when it last made progress; see isImpatient
	Nearest      float32   // how far it had to go then
	Waited       float32   // the seconds since then
	Radius       float32   // the agent's in the last tick, to notice a change
	Reach        float32   // its distance from its goal when it arrived
	Flanked      float32   // how far it has tried to walk round the followers that have arrived; see flankFlags
	Group, Route int32     // links to the state's lists
	Flags        progressFlags
}

// xy is a crowd.Vec under a name that saves can rely on. Unlike an mgl32.Vec2, it is kept in registers.
type xy struct{ X, Y float32 }

func (v xy) store(t *transform.Transform2d) { t.Position[0], t.Position[1] = v.X, v.Y }

type progressFlags uint16

const (
	direct       progressFlags = 1 << iota // it walks straight to its goal
	settled                                // nothing moved it in the last tick, so it may sleep
	stalled                                // a wall stopped it in the last tick
	pushed                                 // it overlapped another agent in the last tick
	queued                                 // agents that are already at its goal held it up in the last tick
	trapped                                // see crowd.Move.Trapped
	ordered                                // GoTo has been called since the last tick
	wasOrdered                             // it was called before the last tick too
	stoppedShort                           // it arrived because others held it up
	flanksLeft                             // the side that it has chosen, while Flanked is above 0
)

func (f *progressFlags) set(flag progressFlags, on bool) {
	if *f &^= flag; on {
		*f |= flag
	}
}
