package platform_test

import (
	"fmt"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/platform"
)

func ExampleWindow() {
	fullscreen := input.OnPress("F11", func(c *system.Context) error {
		win := platform.WindowOf(c.World())
		win.Fullscreen = !win.Fullscreen
		return nil
	})
	g := game.New(game.Scenes(scene.New("level", scene.Systems(fullscreen))))
	fmt.Println(eventbus.Post(g.EventBus(), input.Injected{Name: "F11", Value: 1}), g.Step(1), platform.WindowOf(g.World()).Fullscreen)
	// Output: <nil> <nil> true
}

func ExampleWindow_unsaved() {
	askFirst := system.New("ask first", func(c *system.Context) error {
		platform.WindowOf(c.World()).Unsaved = true
		system.On(c, func(input.CloseRequested) { c.Fail(scene.StageOf(c).PushScene("really quit?")) })
		return nil
	})
	g := game.New(game.Scenes(scene.New("level", scene.Systems(askFirst)), scene.New("really quit?")))
	fmt.Println(eventbus.Post(g.EventBus(), input.CloseRequested{}), g.Step(1), g.ActiveScenes())
	// Output: <nil> <nil> [level really quit?]
}
