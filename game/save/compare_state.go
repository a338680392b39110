package save

import (
	"fmt"
	"slices"
	"strings"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/manifest"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/gamestate"
)

// savedState is a game's state in the form that a file holds: a manifest (the table of contents), and a decoder of
// the columns that the manifest points to. A column is an encoded list of values of one type, such as a component.
// Comparisons work on this form, so that a running game, a save and a tick of a recording can all be compared alike.
type savedState struct {
	*manifest.Game
	decoder *binary.Decoder
}

// stateOf encodes a running game in memory, as a save would but with no compression.
func stateOf(g *game.Game) (s savedState, err error) {
	o, err := optionsFor(g, nil)
	if err != nil {
		return s, err
	}
	var e binary.Encoder
	if s.Game, err = gamestate.Export(gamestate.Of(g.World()), &e); err != nil {
		return s, err
	}
	s.decoder, err = binary.NewDecoder(e.Types, e.Data, &o.typeChanges)
	return s, err
}

// indexedState is one of the two states of a comparison, parsed and indexed so that any entity's components can be looked up.
type indexedState struct {
	savedState
	*ecs.SavedEntities
	columns []map[string]*binary.ParsedColumn // for each group (archetype) in the manifest, its components by type name
	rows    []entityRow                       // by entity index
}

// entityRow locates an entity's components: its group in the manifest, and its row in that group's columns.
// It is zero for an index at which no entity lives.
type entityRow struct {
	id         entity.ID
	group, row int
}

// index checks the state's IDs and hierarchy, and parses all its components.
func (s savedState) index() (*indexedState, error) {
	entities, err := ecs.ReadSavedEntities(&s.World, s.decoder)
	if err != nil {
		return nil, err
	}
	out := &indexedState{savedState: s, SavedEntities: entities}
	for group, ids := range entities.IDs {
		parsed, err := s.parseColumns(s.World.Groups[group].Components, len(ids))
		if err != nil {
			return nil, err
		}
		out.columns = append(out.columns, parsed)
		for row, id := range ids {
			grow.To(&out.rows, id.Index())
			out.rows[id.Index()] = entityRow{id, group, row}
		}
	}
	return out, nil
}

// parseColumns parses columns that must each have count rows, and returns them by type name.
func (s savedState) parseColumns(columns []binary.ColumnRef, count int) (map[string]*binary.ParsedColumn, error) {
	parsed := map[string]*binary.ParsedColumn{}
	for _, v := range columns {
		name, err := s.decoder.Name(v)
		if err == nil && v.Count != count {
			err = binary.Corrupt("there are %d values of %s in place of %d", v.Count, name, count)
		}
		if err == nil {
			parsed[name], err = s.decoder.Parse(v)
		}
		if err != nil {
			return nil, err
		}
	}
	return parsed, nil
}

// rowAt returns where the entity with an index is stored, or the zero entityRow if there is no such entity.
func (s *indexedState) rowAt(index int) entityRow {
	if index < len(s.rows) {
		return s.rows[index]
	}
	return entityRow{}
}

// describeMembership lists the scenes and systems that a group's entities belong to, in a form that can be compared and shown.
func (s *indexedState) describeMembership(group int) string {
	m := s.World.Groups[group].Membership
	var phrases []string
	if m.Owner != "" {
		phrases = append(phrases, fmt.Sprintf("owned by %q", m.Owner))
	}
	for _, scene := range m.Entered {
		phrases = append(phrases, fmt.Sprintf("entered in %q", scene))
	}
	for _, r := range m.Registered {
		phrases = append(phrases, fmt.Sprintf("registered with %q in %q", r.System, r.Scene))
	}
	for _, r := range m.Excluded {
		phrases = append(phrases, fmt.Sprintf("excluded from %q in %q", r.System, r.Scene))
	}
	if m.Linked {
		phrases = append(phrases, "now or once in a hierarchy")
	}
	slices.Sort(phrases)
	return "{" + strings.Join(phrases, ", ") + "}"
}
