package render

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/teleport"
	"github.com/diorama/diorama/transform"
)

// tickTracking is the state that a [sceneRenderer] needs in order to interpolate.
//
// A frame shows each entity between its poses (world transforms) before and after the latest tick. A sync copies the poses
// from the world into nodes, which are the renderer's copies of entities. While frames are being drawn the
// renderer tracks the ticks, which means that it syncs even after a tick that no frame follows. Tracking starts with
// the first frame and stops when frames do, so that a game which is not drawn pays nothing.
type tickTracking struct {
	tracking        bool   // the renderer is then in Display.renderers
	stale           bool   // the next sync must copy the whole scene afresh
	restored        bool   // there has been a restore since the latest sync
	replaced        bool   // that restore was no rollback, so the state has nothing to do with what was drawn before
	syncedTick      uint64 // the scene's tick at the latest sync
	paused          bool   // the scene has been paused since its latest tick, whose motion is therefore not shown
	ticksSinceFrame int
	snaps           []snap
}

// snap asks for an entity's motion up to a tick not to be interpolated, because it has just appeared or teleported.
type snap struct {
	id   entity.ID
	tick uint64
}

const (
	// maxTicksSinceFrame is the number of ticks without a frame after which tracking stops.
	maxTicksSinceFrame = 1024
	// spareSnaps is how many snaps may be queued, beyond two for each node, before tracking stops.
	// A scene that is paused, or whose system is disabled, gets no ticks by which to notice that frames have stopped.
	spareSnaps = 1 << 16
)

// startTracking is called in each frame. A renderer that was not tracking knows no previous poses, and draws the latest tick as it is.
func (r *sceneRenderer) startTracking() {
	r.ticksSinceFrame = 0
	if r.tracking {
		return
	}
	renderers := r.display.renderers
	if other := renderers[r.scene()]; other != nil {
		other.stopTracking() // a renderer of the same scene name, which a restore has removed
	}
	renderers[r.scene()], r.tracking, r.stale = r, true, true
}

func (r *sceneRenderer) stopTracking() {
	r.tracking, r.snaps = false, r.snaps[:0]
	if r.display.renderers[r.scene()] == r {
		delete(r.display.renderers, r.scene())
	}
}

// beginTick copies the poses that a tick starts from, unless a frame has done so since the tick before.
func (r *sceneRenderer) beginTick(system.Computation) {
	r.paused = false
	if !r.tracking {
		return
	}
	if r.ticksSinceFrame++; r.ticksSinceFrame > maxTicksSinceFrame {
		r.stopTracking()
	} else if previous := r.c.Ticks() - 1; (r.stale || r.restored || r.syncedTick != previous) && !r.isCatchingUp(previous) {
		r.syncBetweenFrames(previous)
	}
}

func (r *sceneRenderer) syncBetweenFrames(tick uint64) {
	r.cameras.declareTextures() // or a sprite that shows a new one would look for a file
	r.sync(tick)
}

// queueSnap has the next frame draw an entity where the current tick leaves it.
func (r *sceneRenderer) queueSnap(id entity.ID) {
	if len(r.snaps) > spareSnaps+2*len(r.extractor.Store.Nodes) {
		r.stopTracking()
	}
	if r.tracking {
		r.snaps = append(r.snaps, snap{id, r.c.Ticks()})
	}
}

// applySnaps is the last step of a sync to the given tick. It turns off interpolation for each queued entity.
// A snap that was asked for in a later tick stays queued, since that tick's poses have yet to be copied.
func (r *sceneRenderer) applySnaps(tick uint64) {
	for _, s := range r.snaps {
		r.extractor.Store.Snap(s.id)
		r.cameras.snapWith(s.id)
	}
	r.snaps = slices.DeleteFunc(r.snaps, func(s snap) bool { return s.tick <= tick })
}

// Snap marks this tick's move of an entity and its descendants as a jump: frames draw them where the tick leaves them,
// with no interpolation. Their solid colliders also push no bodies on the way, which affects the simulation,
// so do not call it in a Render handler. There is no need to call it after a spawn, a transfer or a restore.
func Snap(w *entity.World, id entity.ID) {
	teleport.Notify(w, id)
	skipInterpolation(w, id)
}

// skipInterpolation is the part of [Snap] that concerns drawing. It visits the entity and its descendants breadth first.
func skipInterpolation(w *entity.World, id entity.ID) {
	renderers := DisplayOf(w).renderers
	if len(renderers) == 0 {
		return
	}
	for queue := []entity.ID{id}; len(queue) > 0; queue = slices.AppendSeq(queue[1:], w.Children(queue[0])) {
		for _, r := range renderers {
			if r.c.World() == w {
				r.queueSnap(queue[0])
			}
		}
	}
}

// Teleport sets the position of an entity's Transform2d, and calls [Snap].
// A camera that has yet to jump to its target is smoothed from the new position instead.
func Teleport(w *entity.World, id entity.ID, to mgl32.Vec2) error {
	t := entity.Get[transform.Transform2d](w, id)
	switch {
	case !w.Alive(id):
		return fmt.Errorf("teleporting %s: %w", w.Describe(id), entity.ErrDead)
	case t == nil:
		return fmt.Errorf("teleporting %s: %w Transform2d", w.Describe(id), entity.ErrMissing)
	}
	t.Position = to
	entity.Resource[startingCameras](w).remove(id)
	Snap(w, id)
	return nil
}
