package schedule

import (
	stdbinary "encoding/binary"
	"errors"
	"math/rand/v2"

	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/manifest"
	"github.com/diorama/diorama/internal/ecs/entity"
)

// A Populate's entities always come from the save. The methods here run the function again for other
// reasons, in a muted copy of the saved game, which the caller must replace afterwards.

// origin is the tick and the random generator with which a Populate began.
type origin struct {
	tick uint64
	pcg  rand.PCG
}

func originOf(o *manifest.Origin) *origin {
	if o == nil {
		return nil
	}
	return &origin{o.Tick, generator(o.Random)}
}

func words(pcg rand.PCG) [2]uint64 {
	b, _ := pcg.MarshalBinary() // it cannot fail, and ends with the two words
	return [2]uint64{stdbinary.BigEndian.Uint64(b[len(b)-16:]), stdbinary.BigEndian.Uint64(b[len(b)-8:])}
}

func generator(words [2]uint64) rand.PCG { return *rand.NewPCG(words[0], words[1]) }

// repeatPopulate runs the Populate in its emptied scene, with the random numbers that it once had and some IDs to issue.
// It returns the member that the Populate made its subscriptions on, even if it failed.
func (p *scenePlan) repeatPopulate(ids []entity.ID) (*Member, error) {
	s, from := p.scene, p.populator.origin
	s.Home.ResetForRespawn(ids)
	s.Reset()
	s.host.dice.pcg, s.host.Builtin.Ticks = from.pcg, from.tick
	m := s.newPopulator()
	err := s.populateAs(m, p.Active)
	s.host.Hub().ClearFailure()
	return m, err
}

// DiscoverTypes repeats each Populate, so that the game meets the component types that only those use.
func (p *LoadPlan) DiscoverTypes() {
	for _, plan := range p.scenes {
		if plan.Origin != nil && !plan.Origin.Subscribed() {
			_, _ = plan.repeatPopulate(nil) // the load will name any type that is still unmet
		}
	}
}

// HasFormat1Subscriptions reports whether the save is of format 1, and relies on subscriptions that a Populate made.
func (p *LoadPlan) HasFormat1Subscriptions() bool {
	for _, plan := range p.scenes {
		if plan.Origin.Subscribed() {
			return true
		}
	}
	return false
}

// RestoreFormat1Subscriptions makes those subscriptions again. Their handlers may have kept the IDs and random
// numbers that the Populate got, which are part of what format 1 stored, so it is repeated with the same ones.
// A Populate that no longer subscribes has handed that work to a system, and what it does here is ignored.
func (p *LoadPlan) RestoreFormat1Subscriptions(d *binary.Decoder) error {
	for _, plan := range p.scenes {
		if !plan.Origin.Subscribed() {
			continue
		}
		ids, err := binary.ReadSeries[entity.ID](d, *plan.Origin.IDs)
		if err != nil {
			return err
		}
		if !p.host.World.Entities().CouldHaveIssued(ids) {
			return binary.Corrupt("scene %q: its Populate made entities that cannot have existed", plan.Name)
		}
		spawnedAlike := p.host.World.RespawnCheck(ids)
		m, err := plan.repeatPopulate(ids)
		if len(m.subs)+len(m.queries) == 0 {
			continue
		}
		if err == nil && !spawnedAlike() {
			err = errors.New("it now spawns other entities, so its handlers would get the wrong IDs")
		}
		if err != nil {
			return binary.Mismatch("scene %q: its Populate subscribes, and cannot be repeated: %w; subscribe in a system's Setup instead", plan.Name, err)
		}
		plan.populator = m
	}
	return nil
}
