package script

import (
	"bytes"
	"fmt"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/codec/yamlform"
)

// slot is a moment that a script can go back to. It is in memory, so a script touches no player's saves.
type slot struct {
	restore func() error // nil until the step that fills it is played
	ids     map[*entity.ID]entity.ID
}

// A keeper copies a game's state, and returns what brings it back.
type keeper func(*game.Game) (restore func() error, err error)

func keepSave(g *game.Game) (func() error, error) {
	var file bytes.Buffer
	return func() error { return save.Read(bytes.NewReader(file.Bytes()), g) }, save.Write(&file, g)
}

func keepSnapshot(g *game.Game) (func() error, error) {
	snapshot, err := g.Snapshot()
	return func() error { return g.Restore(snapshot) }, err
}

// slots are those of one pair of steps: one keeps the game, and the other returns to it.
type slots struct {
	keepStep string
	keep     keeper
	byName   map[string]*slot
}

func newSlots(keepStep string, keep keeper) slots { return slots{keepStep, keep, map[string]*slot{}} }

func slotName(n yamlform.Node) (string, error) {
	name, err := n.Name()
	if err != nil {
		return "", n.Errorf("want the name of a slot, got %v", n)
	}
	return name, nil
}

func (all slots) readKeep(p *player, n yamlform.Node) (action, error) {
	name, err := slotName(n)
	if err != nil {
		return nil, err
	}
	if all.byName[name] == nil {
		all.byName[name] = new(slot)
	}
	return func() error {
		restore, err := all.keep(p.game)
		if err == nil {
			*all.byName[name] = slot{restore, p.identities()}
		}
		return err
	}, nil
}

func (all slots) readReturn(p *player, n yamlform.Node) (action, error) {
	name, err := slotName(n)
	if err != nil {
		return nil, err
	}
	if err := declared(all.byName, all.keepStep+" slot", n); err != nil && !p.mustFail {
		return nil, err
	}
	return func() error {
		s := all.byName[name]
		if s == nil || s.restore == nil {
			return fmt.Errorf("no %s step has filled the slot %q", all.keepStep, name)
		}
		if err := s.restore(); err != nil {
			return err
		}
		for place, id := range s.ids {
			*place = id
		}
		return nil
	}, nil
}

// identities copies what the script's names stand for, which goes back with the game.
func (p *player) identities() map[*entity.ID]entity.ID {
	ids := map[*entity.ID]entity.ID{}
	for _, e := range p.entities {
		ids[&e.id] = e.id
	}
	for _, e := range p.listed {
		ids[&e.holder] = e.holder
	}
	return ids
}
