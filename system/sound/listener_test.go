package sound_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/sound"
	"github.com/diorama/diorama/transform"
)

func TestAListenerHearsASoundByItsDistanceAndSide(t *testing.T) {
	ears := sound.Listener{}
	for name, c := range map[string]struct {
		listeners   [][]any
		play        sound.Play
		left, right float64 // as parts of the file's level
	}{
		"at the listener":    {[][]any{{at(0, 0), ears}}, sound.Play{At: optional.XY(0, 0)}, 1, 1},
		"to the right":       {[][]any{{at(100, 7), ears}}, sound.Play{At: optional.XY(600, 7)}, 0.75 * 0.75, 0.75},
		"to the left":        {[][]any{{ears}}, sound.Play{At: optional.XY(-50, 0), Range: optional.Of(100)}, 0.5, 0.25},
		"above":              {[][]any{{ears}}, sound.Play{At: optional.XY(0, 1000)}, 0.5, 0.5},
		"out of range":       {[][]any{{ears}}, sound.Play{At: optional.XY(0, sound.DefaultRange)}, 0, 0},
		"a range of 0":       {[][]any{{ears}}, sound.Play{At: optional.XY(0, 0), Range: optional.Of(0)}, 0, 0},
		"very far":           {[][]any{{ears}}, sound.Play{At: optional.XY(math.MaxFloat32, -math.MaxFloat32)}, 0, 0},
		"a steeper falloff":  {[][]any{{ears}}, sound.Play{At: optional.XY(0, 1000), Falloff: optional.Of(2)}, 0.25, 0.25},
		"no falloff":         {[][]any{{ears}}, sound.Play{At: optional.XY(0, 1999), Falloff: optional.Of(0)}, 1, 1},
		"a pan of its own":   {[][]any{{ears}}, sound.Play{At: optional.XY(1000, 0), Pan: 1}, 0, 0.5},
		"no position":        {[][]any{{at(9000, 0), ears}}, sound.Play{}, 1, 1},
		"no listener":        {nil, sound.Play{At: optional.XY(9000, 0)}, 1, 1},
		"the nearest of two": {[][]any{{at(-1500, 0), ears}, {at(500, 0), ears}}, sound.Play{At: optional.XY(0, 0)}, 0.75, 0.75 * 0.75},
		"no panning":         {[][]any{{sound.Listener{Panning: optional.Of(0)}}}, sound.Play{At: optional.XY(1000, 0)}, 0.5, 0.5},
		"a turned listener":  {[][]any{{transform.Transform2d{Rotation: transform.Degrees(90)}, ears}}, sound.Play{At: optional.XY(0, 1000)}, 0.25, 0.5},
		"a flipped listener": {[][]any{{transform.Transform2d{Scale: transform.Scaled(-3, 3)}, ears}}, sound.Play{At: optional.XY(1000, 0)}, 0.25, 0.5},
		"a shrunk listener":  {[][]any{{transform.Transform2d{Scale: transform.Scaled(0, 0)}, ears}}, sound.Play{At: optional.XY(1000, 0)}, 0.25, 0.5},
		"a listener in 3D":   {[][]any{{transform.Transform3d{Position: mgl32.Vec3{0, 0, 1000}}, ears}}, sound.Play{At: optional.XY(0, 0)}, 0.5, 0.5},
	} {
		t.Run(name, func(t *testing.T) {
			g := newSoundGame(t, nil)
			for _, components := range c.listeners {
				g.spawn("play", components...)
			}
			c.play.File = "dc"
			send(g, c.play)
			g.wantLevels(0.25*c.left, 0.25*c.right)
		})
	}
}

func TestASoundFollowsItsEntityAndTheListener(t *testing.T) {
	g := newSoundGame(t, nil)
	ears, ship := g.spawn("play", at(0, 0), sound.Listener{}), g.spawn("play", at(0, 100))
	gun := g.spawn("play", at(0, 300), entity.ChildOf(ship))
	send(g, sound.Play{File: "dc", Name: "shot", Entity: gun, At: optional.XY(0, 100)})
	g.wantLevels(0.1875, 0.1875)
	g.must(g.World().Insert(ship, at(0, 600)), g.Step(1))
	g.wantLevels(0.125, 0.125)

	send(g, sound.Play{File: "dc", Name: "engine", Entity: ship, Loop: true})
	g.must(g.RemoveEntity(ship), g.World().Insert(ears, at(0, 1000)), g.Step(1))
	send(g, sound.Play{File: "dc", Name: "too late", Entity: ship, Loop: true})
	g.wantPlaying("shot")
	g.wantLevels(0.25, 0.25)
}

func TestAPausedScenesListenerCountsOnlyWhileNoOtherDoes(t *testing.T) {
	g := newSoundGame(t, nil)
	g.spawn("play", at(0, 500), sound.Listener{})
	send(g, sound.Play{File: "dc", At: optional.XY(0, 0)})
	g.must(g.PushScene("menu"))
	g.wantLevels(0.1875, 0.1875)
	g.spawn("menu", at(0, 1000), sound.Listener{})
	g.must(g.Step(1))
	g.wantLevels(0.125, 0.125)
}
