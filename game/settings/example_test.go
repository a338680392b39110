package settings_test

import (
	"fmt"
	"log"
	"os"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/settings"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/sound"
)

var highScore = settings.NewKey("highScore", 0)

// useScratchFolder keeps an example out of the real folder of settings.
func useScratchFolder() (restore func()) {
	dir, err := os.MkdirTemp("", "settings")
	if err != nil {
		log.Fatal(err)
	}
	before := map[string]string{}
	for _, name := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		before[name] = os.Getenv(name)
		_ = os.Setenv(name, dir)
	}
	return func() {
		for name, value := range before {
			_ = os.Setenv(name, value)
		}
		_ = os.RemoveAll(dir)
	}
}

func Example() {
	defer useScratchFolder()()
	for _, score := range []int{120, 80} { // two runs of the game
		g := game.New(settings.Open("starfall"))
		w := g.World()
		err := highScore.Set(w, max(score, highScore.Get(w)))
		fmt.Println(highScore.Get(w), err, settings.Flush(w))
	}
	// Output:
	// 120 <nil> <nil>
	// 120 <nil> <nil>
}

func ExampleKeepVolumes() {
	defer useScratchFolder()()
	bindKeys := func(g *game.Game) error { return input.Of(g.World()).Bind("dash", "Q") }
	for range 2 { // two runs of the game
		g := game.New(
			settings.Open("starfall"),
			game.Setup(bindKeys),
			settings.KeepBindings(),
			settings.KeepVolumes("music", "effects"),
		)
		fmt.Println(sound.MixerOf(g.World()).Volume("music"))
		eventbus.Publish(g.EventBus(), sound.SetVolume{Group: "music", Volume: 0.4})
		if err := settings.Flush(g.World()); err != nil {
			fmt.Println(err)
		}
	}
	// Output:
	// 1
	// 0.4
}
