package script

import (
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system/sound"
)

// soundNames names the parts of package sound, which every script's game has installed.
func soundNames() []Option {
	return []Option{
		Setup(func(g *game.Game) error { return sound.Install(g.Stage) }),
		System(sound.System),
		Event[sound.Play]("PlaySound"),
		Event[sound.Stop]("StopSound"),
		Event[sound.SetVolume]("SetVolume"),
	}
}
