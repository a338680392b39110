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

// rewinding remembers moments of play, and goes back through them while "rewind" is held.
// It is installed in the game, not added to a scene, so that it reaches back through doors.
func (k kit) rewinding() system.System {
	return system.New("rewinding", func(c *system.Context) error {
		history, err := rewind.New(k.game, rewindSeconds*c.TickRate()/markEvery)
		if err != nil {
			return err
		}
		whirr := sound.Play{File: soundFile("rewind"), Name: "rewind", Loop: true, Timeless: true}
		whirring := false // like the history, this is outside the time that it winds back
		afterTick := func() {
			active := scene.StageOf(c).ActiveScenes()
			playing := len(active) == 1 && (active[0] == desert || active[0] == tomb)
			back := playing && history.Len() > 0 && hands(c).Down("rewind")
			fading := entity.Resource[render.Fade](c.World()).To != "" // a rewind that ended there would end in the dark
			switch {
			case back:
				c.Fail(history.Back(1))
			case playing && !fading && c.Ticks()%markEvery == 0:
				c.Fail(history.Mark())
			case !playing && !slices.Contains(active, pause):
				history.Clear()
			}
			if back && !whirring {
				eventbus.Publish(c.Bus(), whirr)
			} else if whirring && !back {
				eventbus.Publish(c.Bus(), sound.Stop{Name: whirr.Name})
			}
			whirring = back
		}
		system.On(c, func(system.Computation) { k.game.Do(afterTick) }) // snapshots are taken between ticks
		return nil
	})
}

// rewindVeil tints the screen meanwhile. It only draws, since any state of its own would be rewound.
func rewindVeil() system.System {
	return system.New("rewind veil", func(c *system.Context) error {
		render.OnDraw(c, overlayLayer, render.Screen, func(pen *render.Pen) {
			if !paused(c) && hands(c).Down("rewind") {
				pen.Rect(pen.Visible(), render.Paint{Fill: render.RGBA(50, 80, 190, 80)})
				write(pen, 56, 16, cream, "<< REWIND")
			}
		})
		return nil
	})
}
