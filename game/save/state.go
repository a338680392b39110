package save

import (
	"fmt"
	"slices"
	"strings"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/bridge"
	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/manifest"
	"github.com/diorama/diorama/internal/ecs"
)

// state is a game in the terms of a file.
type state struct {
	*manifest.Game
	file *binary.Decoder
}

func stateOf(g *game.Game) (s state, err error) {
	o, err := optionsFor(g, nil)
	if err != nil {
		return s, err
	}
	var e binary.Encoder
	if s.Game, err = bridge.Of(g.World()).Export(&e); err != nil {
		return s, err
	}
	s.file, err = binary.NewDecoder(e.Shapes, e.Data, &o.rules)
	return s, err
}

// side is one of the two states of a comparison, indexed by entity.
type side struct {
	state
	*ecs.EntityIndex
	columns []map[string]*binary.Tree // of each group, by type
	places  []place                   // by entity index
}

// place is where an entity's values are.
type place struct {
	id         entity.ID
	group, row int
}

func (s state) index() (*side, error) {
	census, err := ecs.ReadEntityIndex(&s.World, s.file)
	if err != nil {
		return nil, err
	}
	out := &side{state: s, EntityIndex: census}
	for group, ids := range census.IDs {
		trees, err := s.trees(s.World.Groups[group].Components, len(ids))
		if err != nil {
			return nil, err
		}
		out.columns = append(out.columns, trees)
		for row, id := range ids {
			grow.To(&out.places, id.Index())
			out.places[id.Index()] = place{id, group, row}
		}
	}
	return out, nil
}

// trees parses columns of so many values each, by the names of their types.
func (s state) trees(columns []binary.Values, count int) (map[string]*binary.Tree, error) {
	trees := map[string]*binary.Tree{}
	for _, v := range columns {
		name, err := s.file.Name(v)
		if err == nil && v.Count != count {
			err = binary.Corrupt("there are %d values of %s in place of %d", v.Count, name, count)
		}
		if err == nil {
			trees[name], err = s.file.Parse(v)
		}
		if err != nil {
			return nil, err
		}
	}
	return trees, nil
}

func (s *side) place(index int) place {
	if index < len(s.places) {
		return s.places[index]
	}
	return place{}
}

// membership describes where a group's entities belong.
func (s *side) membership(group int) string {
	m := s.World.Groups[group].Membership
	var parts []string
	if m.Owner != "" {
		parts = append(parts, fmt.Sprintf("owned by %q", m.Owner))
	}
	for _, scene := range m.Entered {
		parts = append(parts, fmt.Sprintf("entered in %q", scene))
	}
	for _, r := range m.Registered {
		parts = append(parts, fmt.Sprintf("registered with %q in %q", r.System, r.Scene))
	}
	for _, r := range m.Excluded {
		parts = append(parts, fmt.Sprintf("excluded from %q in %q", r.System, r.Scene))
	}
	if m.Linked {
		parts = append(parts, "now or once in a hierarchy")
	}
	slices.Sort(parts)
	return "{" + strings.Join(parts, ", ") + "}"
}
