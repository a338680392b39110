package save

import (
	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/manifest"
	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/system/input"
)

// This file lets [Replay] play recordings in version 1 of the file format, whose state hashes include the key bindings.
//
// In format 1 the key bindings were game state, in three fields of input.State: Custom held them, Rebound
// said that they had ever been set, and Stale that they had been set since input was last processed.

// format1Bindings returns the key bindings in a recorded state's input.State resource, or the defaults if they
// were never set. It sets p.rebound. The result is a slice of one, which is how format 2 stores key bindings.
func (p *replayer) format1Bindings(game *manifest.Game) ([]input.Bindings, error) {
	var state input.State
	for _, resource := range game.World.Resources {
		if name, _ := p.blockDecoder.Name(resource); name == schema.For[input.State]().Name && resource.Count == 1 { // the load has checked each name
			states, err := binary.Read[input.State](p.blockDecoder, resource)
			if err != nil {
				return nil, err
			}
			state = states[0]
		}
	}
	if p.rebound = state.Rebound; p.rebound {
		return []input.Bindings{state.Custom}, nil
	}
	return []input.Bindings{new(input.State).Bindings()}, nil
}

// matchesFormat1Hash reports whether the game has the recorded hash want, once its key bindings are put in Custom for the
// duration of the call. A handler may have set the bindings during the tick, so it tries each state that Rebound and
// Stale can then have. It sets p.rebound unless the hash matches without custom bindings.
func (p *replayer) matchesFormat1Hash(want uint64) bool {
	if !p.rebound && p.gameState.Digest() == want {
		return true
	}
	in, stale := p.input, p.input.Stale
	defer func() { in.Custom, in.Rebound, in.Stale = input.Bindings{}, false, stale }()
	in.Custom, in.Rebound, p.rebound = in.Bindings(), true, true
	if p.gameState.Digest() == want {
		return true
	}
	in.Stale = true
	return p.gameState.Digest() == want
}
