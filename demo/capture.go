package main

import (
	"image"
	"time"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
)

// gifRate is the highest frame rate of an animation, in frames a second.
const gifRate = 15

// capture implements -png and -gif: it saves a script's last frame, or an animation of its ticks.
type capture struct {
	excerptsOnly bool // -excerpt: animate only the ticks for which inExcerpt is set
	scale        int  // -scale
	inExcerpt    bool // the value of the script's latest "excerpt" step
	ticks        int  // ticks animated so far; the engine's own count goes back when the game rewinds
	animation    raster.GIF
	latest       *image.RGBA // the animation's last frame
}

// setExcerpt implements the script step "excerpt".
func (c *capture) setExcerpt(_ *game.Game, on bool) error {
	c.inExcerpt = on
	return nil
}

// save writes the animation to gifPath, and a picture of the game as it is now to pngPath. It skips a path that is empty.
// If only excerpts were drawn and there is no gifPath, the picture is their last frame instead.
func (c *capture) save(g *game.Game, pngPath, gifPath string) (err error) {
	if gifPath != "" {
		err = c.animation.WriteFile(gifPath)
	}
	if err != nil || pngPath == "" {
		return err
	}
	if gifPath != "" || c.latest == nil { // otherwise this is -excerpt with only -png
		if c.latest, err = c.screenshot(g); err != nil {
			return err
		}
	}
	return raster.WritePNG(pngPath, c.latest)
}

// tick runs one tick of the script, and adds a frame to the animation if one is due.
func (c *capture) tick(g *game.Game) (err error) {
	if err := g.Step(1); err != nil || c.excerptsOnly && !c.inExcerpt {
		return err
	}
	rate := g.Engine().TickRate()
	every := (rate + gifRate - 1) / gifRate // ticks to a frame, rounded up
	if c.ticks++; (c.ticks-1)%every != 0 {
		return nil
	}
	if c.latest, err = c.screenshot(g); err != nil {
		return err
	}
	return c.animation.Add(c.latest, time.Duration(every)*time.Second/time.Duration(rate))
}

func (c *capture) screenshot(g *game.Game) (*image.RGBA, error) {
	display := render.DisplayOf(g.World())
	size := display.LogicalSize()
	display.Resolution = size
	display.Resize(size.X*c.scale, size.Y*c.scale)
	return raster.Screenshot(g)
}
