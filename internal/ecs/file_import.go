package ecs

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/manifest"
	"github.com/diorama/diorama/internal/ecs/singleton"
)

// Import turns the world in a save file into a snapshot, which the caller then restores. The file may name
// only the scenes that sceneExists accepts. Import changes none of the world's state, so a bad file does no
// harm, and it checks everything that Restore, queries and propagation rely on.
func Import(w *World, s *Snapshot, in *manifest.World, d *binary.Decoder, sceneExists func(string) bool) error {
	*s = Snapshot{imported: true}
	saved := SavedEntities{data: &s.entityData}
	if err := saved.read(in, d); err != nil {
		return err
	}
	// The file has a group of entities for each archetype that was saved. Several groups share
	// an archetype now if they differed only in a component that the game has dropped.
	groups := map[*Archetype][]importedGroup{}
	for i, ids := range saved.IDs {
		g := importedGroup{ids: ids, description: saved.Describe(ids[0])}
		components, err := g.findComponents(&w.registry, in.Groups[i].Components, d)
		if err != nil {
			return err
		}
		tags, err := w.scenes.importTags(&in.Groups[i].Membership, sceneExists)
		if err != nil {
			return fmt.Errorf("%s: %w", g.description, err)
		}
		a := w.archetypes.find(signature{components, tags, in.Groups[i].Linked})
		if groups[a] == nil {
			s.archetypes = append(s.archetypes, savedArchetype{archetype: a})
		}
		groups[a] = append(groups[a], g)
	}
	slices.SortFunc(s.archetypes, func(a, b savedArchetype) int { return compareArchetypes(a.archetype, b.archetype) })
	for i := range s.archetypes {
		if err := s.archetypes[i].importRows(groups[s.archetypes[i].archetype], &s.spawnOrder, d); err != nil {
			return err
		}
	}
	if err := singleton.Import(&s.resources, in.Resources, in.ZeroResources, d); err != nil {
		return fmt.Errorf("resource: %w", err)
	}
	return nil
}

// importedGroup is one archetype as a file holds it: entities with the same components, scenes and systems.
type importedGroup struct {
	ids         []ID
	description string                              // of its first entity, for messages
	columns     map[*ComponentInfo]binary.ColumnRef // still encoded
}

// findComponents finds the Go type of each encoded column, and fills g.columns.
// It returns the group's components in canonical order, with any that the engine derives from them (see Derive).
func (g *importedGroup) findComponents(registry *Registry, columns []binary.ColumnRef, d *binary.Decoder) (components []*ComponentInfo, err error) {
	g.columns = map[*ComponentInfo]binary.ColumnRef{}
	for _, values := range columns {
		t, err := d.Type(values)
		if err != nil {
			return nil, fmt.Errorf("component: %w", err)
		}
		if t == nil { // the game has dropped this component
			continue
		}
		c := registry.InfoOf(t)
		_, twice := g.columns[c]
		_, conflict := g.columns[c.excludes]
		switch {
		case c.err != nil:
			return nil, binary.Mismatch("%w", c.err)
		case twice:
			return nil, binary.Mismatch("%s would have %s twice", g.description, c)
		case conflict:
			return nil, binary.Mismatch("%s: %w", g.description, c.conflictError())
		case c.implies != nil:
			components = append(components, c.implies)
		}
		g.columns[c], components = values, append(components, c)
	}
	return canonical(components), nil
}

// importTags turns a group's lists of scenes and systems into the tags that record
// the same in an archetype (see [Scene]). It checks that one entity could have all those tags.
func (s *Scenes) importTags(m *manifest.Membership, sceneExists func(string) bool) (tags *tagSet, err error) {
	add := func(scene string, tagIn func(*Scene) *sceneTag) {
		if !sceneExists(scene) {
			err = binary.Corrupt("it is in %q, which is not among the scenes", scene)
			return
		}
		tag := tagIn(s.byName[scene])
		if tags.has(tag) {
			err = binary.Corrupt("it is %s twice", tag.name)
		} else if system := tag.system; system != nil && tag == system.excluded && (tags.has(system.registered) || !tags.has(tag.scene.entered)) {
			err = binary.Corrupt("it is %s, but registered or not entered there", tag.name)
		}
		tags = tags.with(tag)
	}
	if m.Owner != "" {
		add(m.Owner, func(in *Scene) *sceneTag { return in.owned })
	}
	for _, scene := range m.Entered {
		add(scene, func(in *Scene) *sceneTag { return in.entered })
	}
	for _, r := range m.Registered {
		add(r.Scene, func(in *Scene) *sceneTag { return in.Membership(r.System).registered })
	}
	for _, r := range m.Excluded { // last, since the check looks at the other tags
		add(r.Scene, func(in *Scene) *sceneTag { return in.Membership(r.System).excluded })
	}
	return tags, err
}

// importRows decodes the columns of the archetype's groups, one group after another.
func (s *savedArchetype) importRows(groups []importedGroup, order *spawnOrder, d *binary.Decoder) error {
	s.ids = slices.Clip(groups[0].ids)
	for _, g := range groups[1:] {
		s.ids = append(s.ids, g.ids...)
	}
	s.ids = slices.Clip(s.ids) // a later Save assumes that each column has room for cap(s.ids) values
	// No page has the number zero, so Restore will set the location of every entity.
	for rows := 0; rows < len(s.ids); s.pageNumbers = append(s.pageNumbers, 0) {
		rows += pageSize(len(s.pageNumbers))
	}
	s.columns = make([]unsafe.Pointer, len(s.archetype.components))
	for i, c := range s.archetype.components {
		if c.derived {
			for _, id := range s.ids {
				if order.of(id) == 0 { // a migration gave the entity its transform, so it has no place in the spawn order yet
					order.assign(id)
				}
			}
			continue
		}
		if err := d.Charge(len(s.ids)+pageSize(0), c.Size); err != nil { // against the file's memory limit
			return err
		}
		s.columns[i] = c.Allocate(len(s.ids))
		row := 0
		for _, g := range groups {
			if err := d.Decode(g.columns[c], c.Schema.Go, c.Elem(s.columns[i], uint32(row))); err != nil {
				return fmt.Errorf("component %w", err)
			}
			row += len(g.ids)
		}
	}
	return nil
}
