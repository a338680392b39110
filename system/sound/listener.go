package sound

import (
	"cmp"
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
//
// A local listener takes the place of the simulated ones. If there is none, so does the camera of a scene's local half.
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
type listeners struct {
	poses   []listenerPose
	cameras []entity.ID // scratch
}

// collect replaces the list with the listeners of the running scenes, or else with those of the paused ones.
// Among either, it takes the local listeners, or else the cameras of the local halves, or else the simulated listeners.
func (l *listeners) collect(scenes []activeScene) (err error) {
	l.poses = l.poses[:0]
	for _, paused := range [...]bool{false, true} {
		for _, add := range [...]func(*listeners, *activeScene) error{(*listeners).addLocal, (*listeners).addCameras, (*listeners).addComponents} {
			for i := 0; i < len(scenes) && err == nil; i++ {
				if scenes[i].paused == paused {
					err = add(l, &scenes[i])
				}
			}
			if len(l.poses) > 0 || err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *listeners) addLocal(s *activeScene) error {
	if !s.local {
		return nil
	}
	return l.addComponents(s)
}

func (l *listeners) addCameras(s *activeScene) (err error) {
	if s.cameras.Append != nil {
		l.cameras = s.cameras.Append(l.cameras[:0])
		for _, id := range l.cameras {
			err = cmp.Or(err, l.add(s.cameras.World, id, Listener{}))
		}
	}
	return err
}

func (l *listeners) addComponents(s *activeScene) error {
	if s.listeners == nil || s.listeners.Len() == 0 {
		return nil
	}
	for batch := range s.listeners.Batches() {
		for i, id := range batch.ID {
			if err := l.add(s.world, id, batch.Listener[i]); err != nil {
				return err
			}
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
	l.poses = append(l.poses, listenerPose{pose.Position(), right})
	return nil
}

// place returns how the nearest listener hears a sound at a position.
func (l *listeners) place(sound *Play, position mgl32.Vec3) (heard placement) {
	if len(l.poses) == 0 {
		return unplaced
	}
	reach := sound.Range.Or(DefaultRange)
	nearest := reach // a distance of NaN is never less, so such a sound is silent
	for _, listener := range l.poses {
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
