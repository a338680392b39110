package displaylist

import (
	"image"

	renderdata "github.com/diorama/diorama/internal/renderdata"
)

// State says where and how a [Builder] draws the primitives that are added to it. The zero value draws on the screen, with no effects.
type State struct {
	Target *Texture // nil for the screen
	// Level puts primitives over those of all lower levels. Scenes draw in the order in which
	// they were added, and levels put a pushed scene over the scenes that it paused.
	Level int
	// Unlit primitives are moved by [Builder.RaiseUnlit].
	Unlit bool

	// These become the fields of a [Batch].
	Clip      image.Rectangle
	Blend     renderdata.Blend
	HasColors bool
	Colors    renderdata.ColorMatrix
	Shader    *ShaderCall
}

// State returns the current state, which must not be changed through the pointer.
func (b *Builder) State() *State {
	if len(b.states) == 0 {
		b.states = append(b.states, State{})
	}
	return &b.states[b.state]
}

// SetState makes a copy of s the current state.
func (b *Builder) SetState(s *State) {
	if *s == *b.State() {
		return
	}
	// Entities with one material mostly come in runs. Taking the last batch's state again lets that batch grow.
	if n := len(b.pending); n > 0 && b.states[b.pending[n-1].state] == *s {
		b.state = b.pending[n-1].state
		return
	}
	b.state, b.states = int32(len(b.states)), append(b.states, *s)
}

// SavedState is a handle to a state, which is good until Reset.
type SavedState int32

// SaveState returns a handle to the current state.
func (b *Builder) SaveState() SavedState { return SavedState(b.state) }

// RestoreState makes a saved state the current one. It is much cheaper than SetState.
func (b *Builder) RestoreState(s SavedState) { b.state = int32(s) }

// TopLevel returns the highest level of the primitives so far.
func (b *Builder) TopLevel() (level int) {
	for i := range b.states {
		level = max(level, b.states[i].Level)
	}
	return level
}
