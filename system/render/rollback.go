package render

import (
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render/internal/extract"
)

// This file has what a renderer does about a restore. It keeps its nodes, which are its copies of entities, and the next sync
// copies only what the restore altered. After a rollback it skips the syncs of the ticks that are run again, except the last
// two, between which frames interpolate. An [extract.Smoother] then has each corrected node glide to its new pose.

// The settings of a new [Display].
const (
	defaultCorrectionTime = 100 * time.Millisecond
	defaultMaxCorrection  = 100
)

// afterRestore handles system.Restored.
func (r *sceneRenderer) afterRestore(e system.Restored) {
	r.restored = true
	diffed := true
	for _, d := range r.wanted {
		diffed = d.tracker.DiffRestore() && diffed
	}
	if !diffed {
		// The restore may have taken away a system that added a drawable, so those wait until they are added again.
		r.setDrawables(r.builtIn)
	}
	if !e.Rollback || r.stale || !r.tracking {
		r.snaps, r.replaced = r.snaps[:0], true
		return
	}
	tick := r.c.Ticks()
	r.snaps = slices.DeleteFunc(r.snaps, func(s snap) bool { return s.tick > tick })
	r.extractor.Smoother.BeginRollback(tick, r.syncedTick)
}

// isCatchingUp reports whether a rollback is still too far behind what was on the screen for any frame to need a tick's poses.
func (r *sceneRenderer) isCatchingUp(tick uint64) bool {
	return !r.stale && !r.replaced && tick+1 < r.extractor.Smoother.CatchUpTick()
}

// endShortRollback gives up smoothing a rollback that has stopped short of the tick on the screen, since there is nothing to compare with.
func (r *sceneRenderer) endShortRollback() {
	if r.c.Ticks() < r.extractor.Smoother.CatchUpTick() {
		r.replaced = true
	}
}

// syncToLatestTick does now the sync that the next frame or tick would do.
func (r *sceneRenderer) syncToLatestTick() {
	if r.stale || r.restored || r.syncedTick != r.c.Ticks() {
		r.endShortRollback()
		r.syncBetweenFrames(r.c.Ticks())
	}
}

// smoothingLimits converts the display's settings. A paused scene has no ticks in which to finish a glide, so it has none.
func (r *sceneRenderer) smoothingLimits() extract.Limits {
	d := r.display
	if d.Exact || r.paused {
		return extract.Limits{}
	}
	return extract.Limits{Ticks: float32(d.CorrectionTime.Seconds() * float64(r.c.TickRate())), Distance: d.MaxCorrection}
}

// Correction returns how far from its position in the world an entity is drawn as of the latest tick, while it glides
// after a rollback. It is zero at all other times. See [Display.CorrectionTime].
//
// Anchors have it already, and so do local children and the local cameras that follow. A local system that reads a simulated
// position itself should add it on each tick, so that frames interpolate the two alike. It is not game state, so the simulation itself must not call it.
//
// An entity that draws nothing has the offset of its nearest ancestor that does, or else that of its first child that does.
// Do not call it in a parallel loop.
func Correction(w *entity.World, id entity.ID) mgl32.Vec3 {
	var offset mgl32.Vec3
	var from *sceneRenderer
	for _, r := range DisplayOf(w).renderers {
		if r.c.World() != w.Simulation() || !r.extractor.Smoother.Busy() || from != nil && from.c.Scene() < r.c.Scene() {
			continue // of several scenes that have the entity, the one with the first name counts
		}
		r.syncToLatestTick()
		if o, hasNode := r.extractor.Smoother.Offset(id, r.syncedTick); hasNode {
			offset, from = o, r
		}
	}
	return offset
}
