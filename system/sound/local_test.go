package sound_test

import (
	"testing"
	"testing/fstest"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/sound"
)

// newLocalGame returns a game with one scene, which has the entity "bell" at the origin. Its file "dc" stays at a quarter of full scale.
func newLocalGame(t *testing.T, opts ...scene.Option) *soundGame {
	inner := game.New(game.Scenes(scene.New("play", append(opts, scene.Entity(entity.Name("bell"), at(0, 0)))...)))
	render.DisplayOf(inner.World()).Assets = fstest.MapFS{"dc": {Data: wavFormat{bits: 16, channels: 1, rate: 100}.file(100, constant(0.25))}}
	g := &soundGame{TB: t, Game: inner, mixer: sound.MixerOf(inner.Local().World())}
	g.must(g.Step(1))
	return g
}

func TestALocalListenerOrCameraHearsTheSimulatedScene(t *testing.T) {
	sounds, drawn := scene.Systems(sound.System()), scene.Systems(render.System())
	simulatedEars, ears := scene.Entity(at(0, 500), sound.Listener{}), scene.Entity(at(0, 1000), sound.Listener{})
	camera := scene.Entity(at(0, 1500), render.Camera2d{})
	minimap := scene.Entity(at(0, 0), render.Camera2d{}, render.Viewport{Texture: "map", Width: 9, Height: 9})
	for name, test := range map[string]struct {
		opts []scene.Option
		gain float64
	}{
		"a half with neither":        {[]scene.Option{sounds, simulatedEars, scene.Local(sounds, drawn)}, 0.75},
		"a local listener":           {[]scene.Option{sounds, simulatedEars, scene.Local(sounds, drawn, ears, camera)}, 0.5},
		"a camera, and not a map":    {[]scene.Option{sounds, simulatedEars, scene.Local(drawn, camera, minimap)}, 0.25},
		"sound only in the half":     {[]scene.Option{scene.Local(sounds, ears)}, 0.5},
		"and the simulated listener": {[]scene.Option{simulatedEars, scene.Local(sounds)}, 0.75},
	} {
		t.Run(name, func(t *testing.T) {
			g := newLocalGame(t, test.opts...)
			source := g.spawn("play", at(0, 0), sound.Source{File: "dc", Range: optional.Of(2000)})
			g.must(g.Step(1))
			g.wantLevels(0.25*test.gain, 0.25*test.gain)
			g.must(g.RemoveEntity(source), g.Step(1))
			send(g, sound.Play{File: "dc", At: optional.XY(0, 0)})
			g.wantLevels(0.25*test.gain, 0.25*test.gain)
		})
	}
}

func TestALocalSoundFollowsASimulatedEntityAndOutlastsALoad(t *testing.T) {
	g := newLocalGame(t, scene.Systems(sound.System()), scene.Local(scene.Systems(sound.System()), scene.Entity(at(0, 1000), sound.Listener{})))
	start := must.Get(g.Snapshot())
	bell, _ := g.World().Named("bell")
	g.must(g.Step(2))
	eventbus.Publish(g.Local().EventBus(), sound.Play{Name: "ring", File: "dc", Entity: bell, Loop: true, Scene: "play"})
	g.wantLevels(0.125, 0.125)
	g.must(entity.Set(g.World(), bell, at(0, 1000)), g.Step(2))
	g.wantLevels(0.25, 0.25)
	g.must(g.Restore(start), g.Step(2))
	g.wantLevels(0.125, 0.125)
	g.must(g.DeactivateScene("play"), g.Step(1))
	g.wantPlaying("")
}
