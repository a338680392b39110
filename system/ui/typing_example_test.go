package ui_test

import (
	"fmt"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/ui"
)

func ExampleTextField() {
	var name string
	greet := func(_ *system.Context, text string) error {
		fmt.Println("Hello,", text)
		return nil
	}
	field := ui.TextField("Name", &name).Placeholder("Anonymous").MaxChars(12).OnSubmit(greet)

	g := game.New()
	check(g.AddScene(scene.New("title", ui.Menu(field))), g.ActivateScene("title"))
	found, err := ui.Find(g.Stage, "Name")
	check(err, found.Type(g.EventBus(), "Zoë the Magnificent"), g.Step(1))
	fmt.Println(name)
	// Output:
	// Hello, Zoë the Magn
	// Zoë the Magn
}

func ExampleRebind() {
	controls := ui.Panel(ui.Rebind("Jump", "jump"), ui.Rebind("Throw", "fire"))

	g := game.New()
	check(g.AddScene(scene.New("options", ui.Menu(controls))), g.ActivateScene("options"))
	eventbus.Subscribe(g.EventBus(), func(e ui.Taken) { fmt.Println(e.Control, "is taken by", e.Action) })
	eventbus.Subscribe(g.EventBus(), func(e ui.Changed) { fmt.Println("bound", input.Control(e.Text).Label()) })
	click(g, "Jump")
	for _, key := range []string{"X", "ShiftLeft"} {
		check(eventbus.Post(g.EventBus(), input.Injected{Name: key, Value: 1}), g.Step(1))
	}
	// Output:
	// X is taken by fire
	// bound Left Shift
}

func ExampleTouchControls() {
	level := scene.New("level", scene.Systems(render.System()), ui.HUD(
		ui.TouchControls("jump", "fire"),
		ui.TouchButton("II", "pause").At(ui.TopRight),
	))

	g := game.New()
	check(g.AddScene(level), g.ActivateScene("level"))
	eventbus.Subscribe(g.EventBus(), func(e input.Pressed) { fmt.Println(e.Action) })
	for finger, at := range [][2]float32{{160, 260}, {590, 310}, {600, 40}} {
		check(eventbus.Post(g.EventBus(), input.InjectedTouch{ID: finger, Position: at}), g.Step(1))
	}
	// Output:
	// right
	// jump
	// pause
}
