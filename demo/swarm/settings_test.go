package swarm_test

import (
	"testing"

	"github.com/diorama/diorama/demo/swarm"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/settings"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
	"github.com/diorama/diorama/system/sound"
)

func TestOptionsAndScoresLastUntilTheNextLaunch(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(name, home)
	}
	launch := func() *game.Game { return gametest.New(settings.Open("swarm-test"), game.Setup(atTitle)) }

	g := launch()
	gametest.Click(t, g, "Options")
	gametest.TypeInto(t, g, "Name", "Zoë")
	gametest.Hold(t, g, "Enter", 1)
	gametest.SetWidget(t, g, "Music", 0.25)
	gametest.Click(t, g, "Right")
	gametest.Hold(t, g, "L", 1)
	gametest.Click(t, g, "Back")
	must.OK(t, settings.Flush(g.World()))

	g = launch()
	gametest.Equal(t, g, "the music's volume", 0.25, sound.MixerOf(g.World()).Volume("music"))
	startRun(t, g)
	gametest.Hold(t, g, "L", 30)
	gametest.Position2d(t, g, "player", 672+36.0, -672)
	die(t, g, 12)
	must.OK(t, settings.Flush(g.World()))

	g = launch()
	gametest.Equal(t, g, "scores", []swarm.Score{{Name: "Zoë", Kills: 12}}, swarm.HighScores.Get(g.World()))
}

// A missing picture or sound is an error only once it is drawn or played.
func TestEveryWeaponAndEnemyCanBeDrawnAndHeard(t *testing.T) {
	g := siege(t, 300)
	for i, prefab := range []string{"Slime", "Moth", "Brute", "Nugget", "Heart"} {
		place(t, g, prefab, pillar.Mul(float32(i)/8))
	}
	for range 12 {
		gametest.Step(t, g, 20)
		_, err := raster.Screenshot(g)
		must.OK(t, err)
	}
	_, perks := gametest.Query[swarm.Perk](t, g)
	for _, perk := range perks {
		_, err := render.DisplayOf(g.World()).Picture(perk.Icon)
		must.OK(t, err)
	}
}
