package sunstone

import (
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game/rewind"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/sound"
)

const (
	rewindSeconds = 6 // how far back the player can go
	markEvery     = 2 // ticks; a rewind undoes a mark on each tick, so this is also its speed
)

// rewinding keeps a history of snapshots, and goes back through them while "rewind" is held.
// It is installed in the game, not added to a scene, so that it reaches back through doors.
func (s *services) rewinding() system.System {
	return system.New("rewinding", func(c *system.Context) error {
		history, err := rewind.New(s.game, rewindSeconds*c.TickRate()/markEvery)
		if err != nil {
			return err
		}
		rewindSound := sound.Play{File: soundFile("rewind"), Name: "rewind", Loop: true, Timeless: true}
		soundPlaying := false // not game state, so that a rewind leaves it alone
		afterTick := func() {
			active := scene.StageOf(c).ActiveScenes()
			playing := len(active) == 1 && isLevel(active[0])
			back := playing && history.Len() > 0 && playerInput(c).Down("rewind")
			fading := entity.Resource[render.Fade](c.World()).To != "" // not marked, since a rewind could then stop on a dark screen
			switch {
			case back:
				c.Fail(history.Back(1))
			case playing && !fading && c.Ticks()%markEvery == 0:
				c.Fail(history.Mark())
			case !playing && !slices.Contains(active, pause):
				history.Clear()
			}
			if back && !soundPlaying {
				eventbus.Publish(c.Bus(), rewindSound)
			} else if soundPlaying && !back {
				eventbus.Publish(c.Bus(), sound.Stop{Name: rewindSound.Name})
			}
			soundPlaying = back
		}
		system.On(c, func(system.Computation) { s.game.Do(afterTick) }) // snapshots are taken between ticks
		return nil
	})
}

// rewindOverlay tints the screen during a rewind. It only draws, since any state of its own would be rewound.
func rewindOverlay() system.System {
	return system.New("rewind veil", func(c *system.Context) error {
		render.OnDraw(c, overlayLayer, render.Screen, func(pen *render.Pen) {
			if !paused(c) && playerInput(c).Down("rewind") {
				pen.Rect(pen.Visible(), render.Paint{Fill: render.RGBA(50, 80, 190, 80)})
				drawText(pen, 32, 16, cream, "<< REWIND")
			}
		})
		return nil
	})
}
