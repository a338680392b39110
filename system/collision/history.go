package collision

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/system/internal/teleport"
	"github.com/diorama/diorama/system/optional"
)

// lastPose is where a collider was when the bodies last moved. A zero Pose means that it has been teleported since.
type lastPose struct {
	ID   entity.ID
	Pose mgl32.Mat2x3
	// Centre is set for a body: the offset from its position to the centre of its shape, in its parent's space.
	Centre optional.Vec2
}

// poseHistory keeps contacts.LastPoses, from which a solid's path is known however it was moved. It has
// every solid and every body, but only while the scene has bodies.
type poseHistory struct {
	space    *Space
	state    *contacts
	places   []int32 // by an entity's Index: its place in the list, if the entry there has that Index
	current  bool    // the list is up to date, but for the pending and the changed seats
	pending  []int32 // seats
	edits    []int32 // seats that must gain or lose an entry
	listener teleport.Listener
}

func (h *poseHistory) attach(s *Space) {
	*h = poseHistory{space: s, state: s.contacts.state}
	h.listener.OnTeleport = h.forgetTree
	teleport.Listen(s.c.World(), &h.listener)
}

// restored finds the entries of a list that has been replaced.
func (h *poseHistory) restored() {
	h.current, h.pending = false, h.pending[:0]
	for place, last := range h.state.LastPoses {
		grow.To(&h.places, last.ID.Index())
		h.places[last.ID.Index()] = int32(place)
	}
}

// clear empties the list, for a scene with no bodies.
func (h *poseHistory) clear() { h.state.LastPoses, h.current, h.pending = nil, false, h.pending[:0] }

// begin starts a tick's moves. After a pause, the poses are too old to say which way a solid went, so its move counts as a jump.
func (h *poseHistory) begin(tick uint64) {
	if h.state.LastTick+1 != tick {
		for i := range h.state.LastPoses {
			h.state.LastPoses[i].Pose = mgl32.Mat2x3{}
		}
		h.current, h.pending = false, h.pending[:0]
	}
	h.state.LastTick = tick
}

// at returns the entry of whichever entity has an Index, or nil.
func (h *poseHistory) at(index int) *lastPose {
	if list := h.state.LastPoses; index < len(h.places) && int(h.places[index]) < len(list) && list[h.places[index]].ID.Index() == index {
		return &list[h.places[index]]
	}
	return nil
}

// postpone queues entity indexes for the next update, before their dirty flags are cleared.
func (h *poseHistory) postpone(seats ...int32) {
	if h.current {
		h.pending = append(h.pending, seats...)
	}
}

// forget makes an entity's next move a jump.
func (h *poseHistory) forget(id entity.ID) {
	if last := h.at(id.Index()); last != nil && last.ID == id && last.Pose != (mgl32.Mat2x3{}) {
		last.Pose = mgl32.Mat2x3{}
		h.postpone(int32(id.Index()))
	}
}

func (h *poseHistory) forgetTree(root entity.ID) {
	if len(h.state.LastPoses) == 0 {
		return
	}
	h.forget(root)
	for child := range h.space.c.World().Children(root) {
		h.forgetTree(child)
	}
}

// update records the members' poses. It calls moved for each that has moved since the last update
// without a teleport, and placed for each that has been teleported or is a new solid.
func (h *poseHistory) update(moved func(m *member, from *mgl32.Mat2x3), placed func(*member)) {
	s := h.space
	if !h.current || !h.state.Begun {
		for slot := range s.members {
			h.pending = append(h.pending, int32(s.members[slot].id.Index()))
		}
		for _, last := range h.state.LastPoses {
			h.pending = append(h.pending, int32(last.ID.Index()))
		}
	}
	for _, seats := range [...][]int32{h.pending, s.changed} {
		for _, seat := range seats {
			switch m, last := s.memberAt(seat), h.at(int(seat)); {
			case last == nil && (m == nil || m.sensor):
			case last == nil || m == nil || last.ID != m.id:
				h.edits = append(h.edits, seat)
			case last.Pose != m.pose:
				if last.Pose != (mgl32.Mat2x3{}) {
					moved(m, &last.Pose)
				} else {
					placed(m)
				}
				last.Pose = m.pose
			}
		}
	}
	slices.Sort(h.edits) // so that the order of the list does not depend on when the game was restored
	for _, seat := range slices.Compact(h.edits) {
		if last := h.at(int(seat)); last != nil {
			h.remove(last)
		}
		if m := s.memberAt(seat); m != nil && !m.sensor {
			h.record(m)
			placed(m)
		}
	}
	h.current, h.pending, h.edits = true, h.pending[:0], h.edits[:0]
}

// record sets a member's entry to its present pose, and returns the entry.
func (h *poseHistory) record(m *member) *lastPose {
	if h.at(m.id.Index()) == nil {
		grow.To(&h.places, m.id.Index())
		h.places[m.id.Index()] = int32(len(h.state.LastPoses))
		h.state.LastPoses = append(h.state.LastPoses, lastPose{})
	}
	last := &h.state.LastPoses[h.places[m.id.Index()]]
	if last.ID != m.id {
		*last = lastPose{ID: m.id}
	}
	last.Pose = m.pose
	return last
}

// centreOf returns a body's lastPose.Centre.
func (h *poseHistory) centreOf(id entity.ID) optional.Vec2 {
	if last := h.at(id.Index()); last != nil && last.ID == id {
		return last.Centre
	}
	return optional.Vec2{}
}

func (h *poseHistory) remove(last *lastPose) {
	list := h.state.LastPoses
	final := list[len(list)-1]
	h.places[final.ID.Index()] = h.places[last.ID.Index()]
	*last, h.state.LastPoses = final, list[:len(list)-1]
}
