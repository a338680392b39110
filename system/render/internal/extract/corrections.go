package extract

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/base/grow"
)

// This file is the half of the [Smoother] that finds what a rollback corrected. It remembers the pose of each node that
// a sync is about to overwrite. When the ticks have been run again up to the one that the store showed, it compares the two poses.

// corrections is what a [Smoother] knows of the rollback in progress.
type corrections struct {
	active      bool
	from, until uint64 // the tick that was restored, and the one that the store showed then

	shown       []shownPose
	shownBySlot []int32  // an index in shown plus one, or 0
	snappedAt   []uint64 // by slot: the tick of the node's latest snap, whether or not a rollback has undone that tick
}

// shownPose is a node as it was before the rollback.
type shownPose struct {
	id      entity.ID
	serial  uint64 // with id, identifies the entity, since a rollback issues IDs again
	slot    uint32
	outcome outcome
	pose    Pose3d
}

// outcome is what becomes of a node's correction.
type outcome uint8

const (
	unchanged outcome = iota // the node has no correction
	appeared                 // the node was made during the rollback, so it has no old pose
	undecided
	glides
	// jumps means that the node does not glide from its old pose in every respect.
	// Its descendants must then take their offsets from it, or they would come apart from it.
	jumps
)

// BeginRollback says that the scene has gone back to the tick from, and that the store shows the tick shown.
// If an earlier rollback has yet to catch up, the two count as one.
func (s *Smoother) BeginRollback(from, shown uint64) {
	c := &s.corrections
	if c.active {
		from, shown = min(from, c.from), c.until
	}
	c.active, c.from, c.until = true, from, shown
}

// CatchUpTick returns the tick that the store showed before the rollback in progress, or 0 if there is none.
func (s *Smoother) CatchUpTick() uint64 { return s.corrections.until }

// end forgets the rollback in progress.
func (c *corrections) end() {
	for i := range c.shown {
		c.shownBySlot[c.shown[i].slot] = 0
	}
	c.active, c.until, c.shown = false, 0, c.shown[:0]
}

func (c *corrections) reset() {
	c.end()
	c.snappedAt = c.snappedAt[:0]
}

func (c *corrections) noteSnaps(slots []uint32, tick uint64) {
	for _, slot := range slots {
		grow.To(&c.snappedAt, int(slot))
		c.snappedAt[slot] = max(c.snappedAt[slot], tick)
	}
}

// noteNew is called for each node that a sync makes.
func (c *corrections) noteNew(slot uint32) {
	if !c.active {
		return
	}
	if grow.To(&c.shownBySlot, int(slot)); c.shownBySlot[slot] == 0 {
		c.shown = append(c.shown, shownPose{slot: slot})
		c.shownBySlot[slot] = int32(len(c.shown))
	}
	c.find(slot).outcome = appeared
}

// find returns what is remembered of a node, or nil.
func (c *corrections) find(slot uint32) *shownPose {
	if int(slot) < len(c.shownBySlot) && c.shownBySlot[slot] != 0 {
		return &c.shown[c.shownBySlot[slot]-1]
	}
	return nil
}

// remember is called with the entities whose poses a sync is about to copy.
func (c *corrections) remember(s *Store, ids []entity.ID) {
	if !c.active {
		return
	}
	grow.To(&c.shownBySlot, len(s.Nodes))
	for _, id := range ids {
		if index := id.Index(); index < len(s.slots) {
			if slot := s.slots[index]; c.shownBySlot[slot] == 0 && s.Nodes[slot].Components != 0 {
				info := &s.Infos[slot]
				c.shown = append(c.shown, shownPose{id: info.ID, serial: info.Serial, slot: slot, pose: s.truePose(slot)})
				c.shownBySlot[slot] = int32(len(c.shown))
			}
		}
	}
}

// correct starts the glides of a rollback, if the store has caught up with it at this tick.
func (s *Smoother) correct(tick uint64, limits Limits) {
	c := &s.corrections
	if !c.active || tick < c.until {
		return
	}
	defer c.end()
	if tick > c.until || !(limits.Ticks > 0) {
		return
	}
	anyCorrected := false
	for i := range c.shown {
		if old := &c.shown[i]; s.store.Nodes[old.slot].Components == 0 { // the entity has gone
			old.outcome = unchanged
		} else if old.outcome != appeared && old.pose != s.store.truePose(old.slot) {
			old.outcome, anyCorrected = undecided, true
		}
	}
	if anyCorrected {
		s.restart(tick)
		for i := range c.shown {
			s.decide(c.shown[i].slot, limits.Distance)
		}
	}
}

// decide gives a corrected node its offset, after doing so for its ancestors. It returns the node's outcome.
func (s *Smoother) decide(slot uint32, maxDistance float32) outcome {
	c := &s.corrections
	old := c.find(slot)
	if old == nil {
		return unchanged
	} else if old.outcome != undecided && old.outcome != appeared {
		return old.outcome
	}
	info, now, offset := &s.store.Infos[slot], s.store.truePose(slot), s.offsetOf(slot)
	offset.addScaled(&old.pose, 1)
	offset.addScaled(&now, -1)
	parent := s.parentSlot(info.ID)
	parentOutcome := s.decide(parent, maxDistance)

	tooFar := !(offset.Position.Len() <= maxDistance)
	snapped := int(slot) < len(c.snappedAt) && c.snappedAt[slot] > c.from
	if parentOutcome == jumps || tooFar || snapped || old.outcome == appeared || info.ID != old.id || info.Serial != old.serial {
		s.attach(slot, parent)
		old.outcome = jumps
		return jumps
	}
	// An axis that turns by over 60 degrees, or is flipped, would squash the entity on the way.
	if old.outcome = glides; !(offset.X.LenSqr() <= now.X.LenSqr() && offset.Y.LenSqr() <= now.Y.LenSqr()) {
		offset, old.outcome = Pose3d{Position: offset.Position}, jumps
	}
	s.setOffset(slot, offset)
	return old.outcome
}
