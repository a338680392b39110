package sunstone

import (
	"errors"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/ui"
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

const touchControlsName = "touch controls"

// addTouchControls spawns the on-screen stick and buttons. They belong to the game and
// are in both levels, so that a thumb keeps its hold on the stick through a door.
func (s *services) addTouchControls() error {
	id, err := s.prefabs.Spawn(s.game.GameHome(), "TouchControls", entity.Name(touchControlsName))
	if err != nil {
		return err
	}
	return errors.Join(s.game.Enter(desert, id), s.game.Enter(tomb, id))
}

// hidingTouchControls hides the touch controls while the level is paused.
func hidingTouchControls() system.System {
	return system.New("touch controls", func(c *system.Context) error {
		update := func() {
			id, _ := c.World().Named(touchControlsName)
			entity.Get[ui.Widget](c.World(), id).Hidden = paused(c)
		}
		system.On(c, func(scene.Activated) { update() })
		system.On(c, func(scene.Resumed) { update() })
		return nil
	})
}

// playerInput returns this tick's input, for menus and other systems that have no entity with a Controller.
func playerInput(c *system.Context) *input.Record { return input.Of(c.World()).Player(1) }
