package ecs

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/manifest"
	"github.com/diorama/diorama/internal/ecs/names"
	"github.com/diorama/diorama/internal/ecs/singleton"
)

// Export encodes for a save file all that [World.Save] copies. Each archetype that has rows becomes one
// [manifest.Group]. The world must be flushed (have no deferred changes) and Copyable. Export reads
// the pages themselves, since the deep copies of a snapshot would cost more than the encoding.
func Export(w *World, e *binary.Encoder) (manifest.World, error) {
	out := manifest.World{Seed: w.names.Seed(), LastSerial: w.spawnOrder.last}
	for _, a := range w.archetypes.sorted() {
		if a.rows == 0 {
			continue
		}
		g, err := a.export(e, &w.spawnOrder)
		if err != nil {
			return out, err
		}
		out.Groups = append(out.Groups, g)
	}
	var errs [6]error
	out.Vacant, errs[0] = binary.WriteSeries(e, w.entities.UnusedIDs) // the free list of IDs
	out.Children, errs[1] = binary.WriteSeries(e, w.hierarchy.AllChildren)
	out.Parents, errs[2] = binary.WriteSeries(e, mapIDs(w.hierarchy.AllChildren, w.hierarchy.Parent))
	out.Labels, errs[3] = binary.Write(e, names.ExportLabels(&w.names)) // the names and UUIDs that the game gave
	out.Salts, errs[4] = binary.Write(e, names.ExportSalts(&w.names))   // what keeps computed UUIDs from equalling given ones
	out.Resources, out.ZeroResources, errs[5] = singleton.Export(&w.resources, e)
	return out, cmp.Or(errs[:]...)
}

// mapIDs yields f of each ID in a sequence.
func mapIDs(ids iter.Seq[ID], f func(ID) ID) iter.Seq[ID] {
	return func(yield func(ID) bool) { ids(func(id ID) bool { return yield(f(id)) }) }
}

// allIDs yields the archetype's entities in the order of their rows.
func (a *Archetype) allIDs(yield func(ID) bool) {
	for _, p := range a.usedPages() {
		for _, id := range p.ids[:p.Len()] {
			if !yield(id) {
				return
			}
		}
	}
}

// export encodes the archetype's rows as a group.
func (a *Archetype) export(e *binary.Encoder, order *spawnOrder) (g manifest.Group, err error) {
	g.Membership = a.membership()
	// A serial number is an entity's place in the spawn order. Only entities with a derived component, which is to say
	// a GlobalTransform, have one. The numbers are cast to IDs just to share mapIDs.
	if g.IDs, err = binary.WriteSeries(e, a.allIDs); err == nil && a.derived != nil {
		g.Serials, err = binary.WriteSeries(e, mapIDs(a.allIDs, func(id ID) ID { return ID(order.of(id)) }))
	}
	if err != nil {
		return g, err
	}
	runs := make([]binary.Run, len(a.usedPages()))
	for _, c := range a.components {
		if c.derived { // propagation computes it again after a load
			continue
		}
		for i, p := range a.usedPages() {
			runs[i] = binary.Run{At: c.Column(p.number), N: p.Len()}
		}
		// Import charges for a first page against the file's memory limit. Charging
		// for it here too means that no file is written that could not be loaded.
		values, err := e.Encode(c.Schema.Go, runs...)
		if err = cmp.Or(err, e.Charge(pageSize(0), c.Size)); err != nil {
			return g, fmt.Errorf("component %w", err)
		}
		g.Components = append(g.Components, values)
	}
	return g, nil
}

// membership describes all of a signature but its components: the names of the scenes and systems
// that its entities belong to (see [Scene]), and whether the entities are or were in a hierarchy.
func (s *signature) membership() manifest.Membership {
	m := manifest.Membership{Linked: s.linked}
	for _, tag := range slices.SortedFunc(s.tags.all(), compareTags) {
		switch scene := tag.scene; tag {
		case scene.owned:
			m.Owner = scene.name
		case scene.entered:
			m.Entered = append(m.Entered, scene.name)
		case tag.system.registered:
			m.Registered = append(m.Registered, manifest.SceneSystem{Scene: scene.name, System: tag.system.name})
		default:
			m.Excluded = append(m.Excluded, manifest.SceneSystem{Scene: scene.name, System: tag.system.name})
		}
	}
	return m
}
