package main

import (
	"time"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/script"
	"github.com/diorama/diorama/system/render/raster"
)

// gifRate is the most frames in a second of an animation.
const gifRate = 15

// film plays a script with no window. It saves the last frame and an animation, each if it has a path.
func film(play playback, pngPath, gifPath string) (script.Result, error) {
	var opts []script.Option
	var animation raster.GIF
	if gifPath != "" {
		opts = append(opts, script.Pace(func(g *game.Game) error { return record(g, &animation) }))
	}
	result, err := play(opts...)
	if err == nil && gifPath != "" {
		err = animation.WriteFile(gifPath)
	}
	if err != nil || pngPath == "" {
		return result, err
	}
	last, err := raster.Screenshot(result.Game)
	if err != nil {
		return result, err
	}
	return result, raster.WritePNG(pngPath, last)
}

// record runs a tick, and adds a frame if one is due.
func record(g *game.Game, animation *raster.GIF) error {
	rate := g.Engine().TickRate()
	every := (rate + gifRate - 1) / gifRate
	if err := g.Step(1); err != nil || (g.Engine().Tick()-1)%uint64(every) != 0 {
		return err
	}
	frame, err := raster.Screenshot(g)
	if err != nil {
		return err
	}
	return animation.Add(frame, time.Duration(every)*time.Second/time.Duration(rate))
}
