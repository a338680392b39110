package sunstone

import (
	"errors"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
)

// bindControls changes the default bindings, which have the directions, "confirm" and "pause" already.
func bindControls(g *game.Game) error {
	in := input.Of(g.World())
	return errors.Join(
		in.Bind("jump", "Space", "Z", "PadSouth"),
		in.Bind("fire", "X", "PadWest"),
		in.Bind("drink", "C", "PadNorth"),
		in.Bind("rewind", "R", "PadLeftShoulder", "PadLeftTrigger"),
		in.Bind("confirm", "Enter", "Space", "Z", "PadSouth"),
		in.Bind("pause", "Escape", "P", "PadStart"))
}

// playerInput returns this tick's input, for menus and other systems that have no entity with a Controller.
func playerInput(c *system.Context) *input.Record { return input.Of(c.World()).Player(1) }
