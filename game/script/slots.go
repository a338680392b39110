package script

import (
	"bytes"
	"fmt"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/yamlform"
)

// slot is a moment that a script can go back to. It is in memory, so a script touches no player's saves.
type slot struct {
	restore func() error // nil until the step that fills it is played
	ids     map[*entity.ID]entity.ID
}

// A keeper copies a game's state, and returns what brings it back.
type keeper func(*game.Game) (restore func() error, err error)

// slotNames gives each of the two pairs of steps its own slots.
func slotNames() []Option {
	pair := func(keep, restore string, how keeper) Option {
		return func(v *vocabulary) error {
			slots := map[string]*slot{}
			v.steps[keep], v.steps[restore] = filling(slots, how), returning(slots, keep)
			return nil
		}
	}
	return []Option{
		pair("save", "load", func(g *game.Game) (func() error, error) {
			var file bytes.Buffer
			return func() error { return save.Read(bytes.NewReader(file.Bytes()), g) }, save.Write(&file, g)
		}),
		pair("snapshot", "rewind", func(g *game.Game) (func() error, error) {
			snapshot, err := g.Snapshot()
			return func() error { return g.Restore(snapshot) }, err
		}),
	}
}

func filling(slots map[string]*slot, keep keeper) stepReader {
	return func(p *player, n yamlform.Node) (action, error) {
		var name yamlform.Name
		if err := p.checker.Decode(n, &name); err != nil || !name.Given() {
			return nil, n.Errorf("want the name of a slot, got %v", n)
		}
		if slots[name.Text()] == nil {
			slots[name.Text()] = new(slot)
		}
		return func() error {
			restore, err := keep(p.game)
			if err == nil {
				*slots[name.Text()] = slot{restore, p.identities()}
			}
			return err
		}, nil
	}
}

func returning(slots map[string]*slot, keep string) stepReader {
	return func(p *player, n yamlform.Node) (action, error) {
		var name yamlform.Name
		if err := p.checker.Decode(n, &name); err != nil || !name.Given() {
			return nil, n.Errorf("want the name of a slot, got %v", n)
		}
		if err := declared(slots, keep+" slot", name.Node); err != nil && !p.lenient {
			return nil, err
		}
		return func() error {
			s := slots[name.Text()]
			if s == nil || s.restore == nil {
				return fmt.Errorf("no %s step has filled the slot %q", keep, name.Text())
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
