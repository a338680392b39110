package sound

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/transform"
)

// DefaultRange is the distance, in world units, at which a sound with a position and no Range falls silent.
const DefaultRange = 2000

// Listener is a component that makes its entity the place from which sounds are heard. Put it on the camera or the hero,
// in a scene that has [System]. Left and right turn with the entity, but its scale does not matter, and nor does a flip along X.
//
// If there are several, as on a split screen, the nearest hears each sound. Those of paused scenes count only while no
// running scene has one. With no listener, positions are ignored: every sound has its own volume and pan.
type Listener struct {
	// Panning scales how far sounds are panned by their position. Left out, it is 1:
	// a sound that is half its Range to the right has a pan of 0.5. With 0, only distance counts.
	Panning optional.Float
}

// Validate returns an error that wraps [ErrInvalid] if Panning is not from 0 to 100. Such a listener fails the game.
func (l Listener) Validate() error {
	return checkWithin("listener's panning", l.Panning.Or(1), 0, maxPanning)
}

// placement is what its position does to a sound.
type placement struct {
	gain, pan float32
}

var unplaced = placement{gain: 1}

// listenerPose is a [Listener] in world space.
type listenerPose struct {
	position mgl32.Vec3
	right    mgl32.Vec3 // its length is the listener's Panning
}

// listeners are those that hear a game's sounds at one moment.
type listeners []listenerPose

// collect replaces the list with the listeners of the running scenes, or else with those of the paused ones.
func (l *listeners) collect(w *entity.World, scenes []activeScene) error {
	*l = (*l)[:0]
	for _, paused := range [...]bool{false, true} {
		for _, s := range scenes {
			if s.paused != paused || s.listeners.Len() == 0 {
				continue
			}
			for batch := range s.listeners.Batches() {
				for i, id := range batch.ID {
					if err := l.add(w, id, batch.Listener[i]); err != nil {
						return err
					}
				}
			}
		}
		if len(*l) > 0 {
			break
		}
	}
	return nil
}

func (l *listeners) add(w *entity.World, id entity.ID, listener Listener) error {
	if err := listener.Validate(); err != nil {
		return fmt.Errorf("%s: %w", w.Describe(id), err)
	}
	pose, alive := transform.Global(w, id)
	if !alive {
		return nil
	}
	// The X axis would swap the speakers whenever a hero turns round by a negative scale, so right is derived from the other two.
	right := pose.DirectionToWorld(mgl32.Vec3{0, 1, 0}).Cross(pose.DirectionToWorld(mgl32.Vec3{0, 0, 1}))
	panning := listener.Panning.Or(1)
	if length := right.Len(); length > 0 && length <= math.MaxFloat32 {
		right = right.Mul(panning / length)
	} else {
		right = mgl32.Vec3{panning, 0, 0}
	}
	*l = append(*l, listenerPose{pose.Position(), right})
	return nil
}

// place returns how the nearest listener hears a sound at a position.
func (l listeners) place(sound *Play, position mgl32.Vec3) (heard placement) {
	if len(l) == 0 {
		return unplaced
	}
	reach := sound.Range.Or(DefaultRange)
	nearest := reach // a distance of NaN is never less, so such a sound is silent
	for _, listener := range l {
		offset := position.Sub(listener.position)
		if distance := offset.Len(); distance < nearest {
			nearest = distance
			heard = placement{gain: 1 - distance/reach, pan: offset.Dot(listener.right) / reach}
		}
	}
	if heard.gain > 0 && sound.Falloff.IsSet() {
		heard.gain = float32(math.Pow(float64(heard.gain), float64(sound.Falloff.Or(1))))
	}
	return heard
}
