package script

import (
	"bytes"
	"fmt"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/codec/yamlform"
)

// slotStore holds the named slots of one pair of steps: save and load, or snapshot and rewind.
// The slots are in memory, so a script touches no player's saves.
type slotStore struct {
	storeStep string                                       // "save" or "snapshot", for errors
	capture   func(*game.Game) (restore action, err error) // copies the game's state
	slots     map[string]action                            // each returns the game to a stored moment; nil from the loading of its store step until that step is played
}

func captureSave(g *game.Game) (action, error) {
	var file bytes.Buffer
	return func() error { return save.Read(bytes.NewReader(file.Bytes()), g) }, save.Write(&file, g)
}

func captureSnapshot(g *game.Game) (action, error) {
	snapshot, err := g.Snapshot()
	return func() error { return g.Restore(snapshot) }, err
}

func slotName(n yamlform.Node) (string, error) {
	name, err := n.Name()
	if err != nil {
		return "", n.Errorf("want the name of a slot, got %v", n)
	}
	return name, nil
}

// readStore reads a save or a snapshot step, which declares its slot.
func (s slotStore) readStore(l *loader, n yamlform.Node) (action, error) {
	name, err := slotName(n)
	if err != nil {
		return nil, err
	}
	s.slots[name] = nil
	return func() error {
		restoreGame, err := s.capture(l.game)
		if err == nil {
			s.slots[name] = l.entities.restoreAfter(restoreGame)
		}
		return err
	}, nil
}

// readRestore reads a load or a rewind step, whose slot an earlier step must have declared.
func (s slotStore) readRestore(l *loader, n yamlform.Node) (action, error) {
	name, err := slotName(n)
	if err == nil && !l.mustFail {
		err = checkDeclared(s.slots, s.storeStep+" slot", n)
	}
	return func() error {
		if s.slots[name] == nil {
			return fmt.Errorf("no %s step has filled the slot %q", s.storeStep, name)
		}
		return s.slots[name]()
	}, err
}
