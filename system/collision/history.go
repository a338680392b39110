package collision

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/system/collision/internal/broadphase"
	"github.com/diorama/diorama/system/collision/internal/narrowphase"
	"github.com/diorama/diorama/system/internal/teleport"
	"github.com/diorama/diorama/system/optional"
)

// poseHistory keeps contacts.LastPoses, a list of where each solid was when the bodies last moved. A solid is any collider
// that is not a sensor, and the list also has every body. Comparing the two poses gives a solid's path even if the game
// moved it by writing its transform, so that it can push the bodies on its way. The list is kept only while the scene has bodies.
//
// A teleported collider has no path. Its entry holds the zero matrix, as a sentinel, until the next update.
type poseHistory struct {
	world     *entity.World
	colliders *colliderSet
	state     *contacts
	listener  teleport.Listener

	// rows and the list form a sparse set: rows[id.Index()] is where an entity's entry is in the list.
	// A row is never cleared, so it counts only if the entry that it points to has the same entity index.
	rows []int32

	upToDate bool    // the list is right for all colliders but the queued and the dirty ones
	queued   []int32 // the entity indexes that the next update must look at
	replaced []int32 // scratch: the entity indexes that must gain or lose an entry
}

func newPoseHistory(w *entity.World, colliders *colliderSet, state *contacts) *poseHistory {
	h := &poseHistory{world: w, colliders: colliders, state: state}
	h.listener.OnTeleport = h.markSubtreeTeleported
	teleport.Listen(w, &h.listener)
	return h
}

// invalidate makes the next update look at every collider.
func (h *poseHistory) invalidate() { h.upToDate, h.queued = false, h.queued[:0] }

// afterRestore rebuilds rows, because restoring a snapshot or loading a save has replaced the list.
func (h *poseHistory) afterRestore() {
	h.invalidate()
	for row, last := range h.state.LastPoses {
		grow.To(&h.rows, last.ID.Index())
		h.rows[last.ID.Index()] = int32(row)
	}
}

// clear empties the list, for a scene with no bodies.
func (h *poseHistory) clear() {
	h.state.LastPoses = nil
	h.invalidate()
}

// beginTick must precede a tick's update. If the last update was not in the tick before, because the scene or the
// system was not running, then the poses are too old to say which way a solid went, so every collider counts as teleported.
func (h *poseHistory) beginTick(tick uint64) {
	if h.state.LastTick+1 != tick {
		for i := range h.state.LastPoses {
			h.state.LastPoses[i].Pose = mgl32.Mat2x3{}
		}
		h.invalidate()
	}
	h.state.LastTick = tick
}

// findByIndex returns the entry whose ID has the given entity.ID.Index, whatever its generation, or nil.
func (h *poseHistory) findByIndex(index int) *lastPose {
	if list := h.state.LastPoses; index < len(h.rows) && int(h.rows[index]) < len(list) && list[h.rows[index]].ID.Index() == index {
		return &list[h.rows[index]]
	}
	return nil
}

// queue has the next update look at some entity indexes. An update finds moved colliders by the broad phase's
// dirty flags, so the contactTracker must queue the dirty colliders before it clears those flags.
func (h *poseHistory) queue(indexes ...int32) {
	if h.upToDate {
		h.queued = append(h.queued, indexes...)
	}
}

// markTeleported makes an entity's next change of pose count as a teleport.
func (h *poseHistory) markTeleported(id entity.ID) {
	if last := h.findByIndex(id.Index()); last != nil && last.ID == id && last.Pose != (mgl32.Mat2x3{}) {
		last.Pose = mgl32.Mat2x3{}
		h.queue(int32(id.Index()))
	}
}

func (h *poseHistory) markSubtreeTeleported(root entity.ID) {
	if len(h.state.LastPoses) == 0 {
		return
	}
	h.markTeleported(root)
	for child := range h.world.Children(root) {
		h.markSubtreeTeleported(child)
	}
}

// update records the colliders' poses. It calls moved for each collider that has moved since the last
// update without a teleport, and placed for each that has been teleported or is a new solid.
func (h *poseHistory) update(moved func(c *broadphase.Collider, from narrowphase.Pose), placed func(*broadphase.Collider)) {
	if !h.upToDate || !h.state.Begun { // a restart of the scene zeroes the state, and so empties the list without a call of invalidate
		for _, c := range h.colliders.Slots() {
			h.queued = append(h.queued, int32(c.ID.Index()))
		}
		for _, last := range h.state.LastPoses {
			h.queued = append(h.queued, int32(last.ID.Index()))
		}
	}
	for _, indexes := range [...][]int32{h.queued, h.colliders.Dirty()} {
		for _, index := range indexes {
			switch c, last := h.colliders.FindByIndex(int(index)), h.findByIndex(int(index)); {
			case last == nil && (c == nil || c.Sensor): // it has no entry, and needs none
			case last == nil || c == nil || last.ID != c.ID: // the collider is new or gone, or another entity has taken its index
				h.replaced = append(h.replaced, index)
			case !equalMatrices(&last.Pose, &c.Matrix):
				if last.Pose != (mgl32.Mat2x3{}) {
					moved(c, narrowphase.PoseOf(&last.Pose))
				} else {
					placed(c)
				}
				last.Pose = c.Matrix
			}
		}
	}
	slices.Sort(h.replaced) // so that the order of the list does not depend on when the game was restored
	for _, index := range slices.Compact(h.replaced) {
		if last := h.findByIndex(int(index)); last != nil {
			h.remove(last)
		}
		if c := h.colliders.FindByIndex(int(index)); c != nil && !c.Sensor {
			h.record(c)
			placed(c)
		}
	}
	h.upToDate, h.queued, h.replaced = true, h.queued[:0], h.replaced[:0]
}

// record sets a collider's entry to its present pose, and returns the entry.
func (h *poseHistory) record(c *broadphase.Collider) *lastPose {
	index := c.ID.Index()
	if h.findByIndex(index) == nil {
		grow.To(&h.rows, index)
		h.rows[index] = int32(len(h.state.LastPoses))
		h.state.LastPoses = append(h.state.LastPoses, lastPose{})
	}
	last := &h.state.LastPoses[h.rows[index]]
	if last.ID != c.ID {
		*last = lastPose{ID: c.ID}
	}
	to, from := &last.Pose, &c.Matrix // element by element, since the position has often just been written so
	to[0], to[1], to[2], to[3], to[4], to[5] = from[0], from[1], from[2], from[3], from[4], from[5]
	return last
}

// centreOf returns the offset from a body's position to the centre of its thickest part, as of its last move.
// It is unset if the body has made no move. See [lastPose].
func (h *poseHistory) centreOf(id entity.ID) optional.Vec2 {
	if last := h.findByIndex(id.Index()); last != nil && last.ID == id {
		return last.Centre
	}
	return optional.Vec2{}
}

// remove deletes an entry by moving the list's final entry into its place.
func (h *poseHistory) remove(entry *lastPose) {
	list := h.state.LastPoses
	final := list[len(list)-1]
	h.rows[final.ID.Index()] = h.rows[entry.ID.Index()]
	*entry, h.state.LastPoses = final, list[:len(list)-1]
}
