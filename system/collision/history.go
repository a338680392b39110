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

// poseHistory keeps contacts.LastPoses: where each solid and each body was when the bodies last moved. From that a solid's
// path can be guessed even if the game moved it by writing its transform. The list is kept only while the scene has bodies.
type poseHistory struct {
	world     *entity.World
	colliders *colliderSet
	state     *contacts
	listener  teleport.Listener

	rows     []int32 // by entity.ID.Index: the entity's row in the list, if the entry in that row has that index
	upToDate bool    // the list is right for all colliders but the queued and the dirty ones
	queued   []int32 // entity indexes, for the next update
	replaced []int32 // scratch: the entity indexes that must gain or lose an entry
}

func newPoseHistory(w *entity.World, colliders *colliderSet, state *contacts) *poseHistory {
	h := &poseHistory{world: w, colliders: colliders, state: state}
	h.listener.OnTeleport = h.forgetSubtree
	teleport.Listen(w, &h.listener)
	return h
}

// invalidate makes the next update look at every collider.
func (h *poseHistory) invalidate() { h.upToDate, h.queued = false, h.queued[:0] }

// restored indexes the list that a restore has put in the state.
func (h *poseHistory) restored() {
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

// beginTick precedes a tick's update. After a pause, the poses are too old to say which way a solid went, so all count as teleported.
func (h *poseHistory) beginTick(tick uint64) {
	if h.state.LastTick+1 != tick {
		for i := range h.state.LastPoses {
			h.state.LastPoses[i].Pose = mgl32.Mat2x3{}
		}
		h.invalidate()
	}
	h.state.LastTick = tick
}

// findByIndex returns the entry of whichever entity has an entity.ID.Index, or nil.
func (h *poseHistory) findByIndex(index int) *lastPose {
	if list := h.state.LastPoses; index < len(h.rows) && int(h.rows[index]) < len(list) && list[h.rows[index]].ID.Index() == index {
		return &list[h.rows[index]]
	}
	return nil
}

// queue has the next update look at some entity indexes. The dirty ones must be queued before their flags are cleared.
func (h *poseHistory) queue(indexes ...int32) {
	if h.upToDate {
		h.queued = append(h.queued, indexes...)
	}
}

// forget makes an entity's next change of pose count as a teleport.
func (h *poseHistory) forget(id entity.ID) {
	if last := h.findByIndex(id.Index()); last != nil && last.ID == id && last.Pose != (mgl32.Mat2x3{}) {
		last.Pose = mgl32.Mat2x3{}
		h.queue(int32(id.Index()))
	}
}

func (h *poseHistory) forgetSubtree(root entity.ID) {
	if len(h.state.LastPoses) == 0 {
		return
	}
	h.forget(root)
	for child := range h.world.Children(root) {
		h.forgetSubtree(child)
	}
}

// update records the colliders' poses. It calls moved for each collider that has moved since the last
// update without a teleport, and placed for each that has been teleported or is a new solid.
func (h *poseHistory) update(moved func(c *broadphase.Collider, from narrowphase.Pose), placed func(*broadphase.Collider)) {
	if !h.upToDate || !h.state.Begun {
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
			case last == nil && (c == nil || c.Sensor):
			case last == nil || c == nil || last.ID != c.ID:
				h.replaced = append(h.replaced, index)
			case last.Pose != c.Matrix:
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
	last.Pose = c.Matrix
	return last
}

// centreOf returns a body's lastPose.Centre.
func (h *poseHistory) centreOf(id entity.ID) optional.Vec2 {
	if last := h.findByIndex(id.Index()); last != nil && last.ID == id {
		return last.Centre
	}
	return optional.Vec2{}
}

// remove overwrites an entry with the list's final one.
func (h *poseHistory) remove(entry *lastPose) {
	list := h.state.LastPoses
	final := list[len(list)-1]
	h.rows[final.ID.Index()] = h.rows[entry.ID.Index()]
	*entry, h.state.LastPoses = final, list[:len(list)-1]
}
