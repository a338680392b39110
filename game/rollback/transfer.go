package rollback

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/fxamacker/cbor/v2"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/rollback/internal/linked"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/schema"
)

// transfer is what a peer sends to a joiner, as CBOR. To the joiner it is untrusted input.
type transfer struct {
	Build build  `cbor:"build"`
	Hash  uint64 `cbor:"hash"` // the game's hash, which the joiner must have after the load
	Save  []byte `cbor:"save"`
	Error string `cbor:"error"` // why there is no save
}

func saveGame(g *game.Game, opts []save.Option) ([]byte, error) {
	var file bytes.Buffer
	err := save.Write(&file, g, opts...)
	return file.Bytes(), err
}

// packState returns the game's state as a transfer. If the game cannot be saved, the joiner gets the reason, and the match goes on.
func packState(m *Match) []byte {
	t := transfer{Build: buildOf(m.state), Hash: m.game.Hash()}
	var err error
	if t.Save, err = saveGame(m.game, m.config.saving); err != nil {
		t.Error = err.Error()
	}
	packed, _ := cbor.Marshal(t) // it has no type that CBOR lacks
	return packed
}

// loadState replaces the game's state with a transfer's, which must be of the given tick. After an error the game is as it was.
func loadState(m *Match, tick uint64, packed []byte) (err error) {
	var t transfer
	if err := cbor.Unmarshal(packed, &t); err != nil {
		return fmt.Errorf("%w: its state is damaged: %w", ErrRefused, err)
	}
	if t.Error != "" {
		return fmt.Errorf("%w: the other peer could not save its state: %.1000q", ErrRefused, t.Error)
	}
	own := buildOf(m.state)
	if err := own.compare(t.Build); err != nil {
		return err
	}
	backup, err := m.game.Snapshot()
	if err != nil {
		return err
	}
	err = save.Read(bytes.NewReader(t.Save), m.game, m.config.saving...)
	if errors.Is(err, binary.ErrUnknownType) {
		defer func(given []reflect.Type) {
			if err != nil {
				m.state.GivenTypes = given
			}
		}(m.state.GivenTypes)
		addLinkedTypes(m, own, t.Build)
		err = save.Read(bytes.NewReader(t.Save), m.game, m.config.saving...)
	}
	switch {
	case errors.Is(err, save.ErrMismatch), errors.Is(err, save.ErrNewer):
		cause, _, _ := strings.Cut(err.Error(), "; if that") // what follows is advice on opening old saves
		return fmt.Errorf("%w: loading the match's state as a save: %s", ErrBuild, cause)
	case err != nil:
		return fmt.Errorf("%w: loading its state: %w", ErrRefused, err)
	case m.game.Engine().Tick() != tick:
		err = fmt.Errorf("%w: its state is of tick %d, and was sent as that of tick %d", ErrRefused, m.game.Engine().Tick(), tick)
	case m.game.Hash() != t.Hash:
		err = fmt.Errorf("%w: its state has another hash once loaded here; a type may differ, or have a field that saves leave out", ErrBuild)
	default:
		if err = buildOf(m.state).compare(t.Build); err == nil { // the load may have met more types
			return nil
		}
	}
	return errors.Join(err, m.game.Restore(backup))
}

// addLinkedTypes makes known to the game the types that the other peer has met and this one has not. A component that is
// only spawned by a handler, and is in no system's cache, is unknown to a game that has not run that handler.
func addLinkedTypes(m *Match, own, other build) {
	found := linked.Types(func(name string) bool {
		_, theirs := other.Types[name]
		_, ours := own.Types[name]
		return theirs && !ours
	})
	m.state.GivenTypes = append(m.state.GivenTypes, slices.DeleteFunc(found, func(t reflect.Type) bool {
		return schema.Of(t).Err != nil
	})...)
}
