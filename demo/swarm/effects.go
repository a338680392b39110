package swarm

import (
	"math/rand/v2"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/particles"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/sound"
)

// The volume groups.
const music, effects = "music", "effects"

// play starts a sound effect, if the file has a name, at an entity's place.
func play(c *system.Context, file string, at entity.ID) {
	if file != "" {
		pitch := optional.Of(0.94 + 0.12*rand.Float32()) // sound is not game state, so it leaves the game's generator alone
		system.Emit(c, sound.Play{File: file, Group: effects, Entity: at, Range: optional.Of(420), Pitch: pitch, MaxCopies: 3})
	}
}

// Shaken is the event that shakes the view of one keeper's player.
type Shaken struct {
	Keeper   entity.ID
	Strength float32
}

func splash(c *system.Context, at entity.ID, color render.Color) {
	particles.Play(c, particles.Burst{At: positionOf(c, at), Layer: 8, Unlit: true, Emitter: particles.Emitter{
		Burst: 7, Life: particles.Between(0.2, 0.5), Speed: particles.Between(20, 90), Drag: 4,
		Sizes: []float32{3, 2, 1}, Variation: 0.4, Colors: []render.Color{cream, color, color},
	}})
}
