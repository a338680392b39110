package input_test

import (
	"fmt"
	"log"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
)

func ExampleOnPress() {
	enter := input.OnPress("confirm", func(c *system.Context) error { return scene.StageOf(c).SwitchScene("desert", "tomb") })
	g := game.New(game.Scenes(scene.New("desert", scene.Systems(enter)), scene.New("tomb")))
	check(eventbus.Post(g.EventBus(), input.Injected{Name: "Enter", Value: 1}))
	check(g.Step(1))
	fmt.Println(g.ActiveScenes())
	// Output: [tomb]
}

func ExampleState_Bind() {
	g := game.New()
	in := input.Of(g.World())
	check(in.Bind("brake", "Q", "PadLeftTrigger"))
	check(in.Bind("boost", "E", "PadRightTrigger"))
	check(in.BindAxis("throttle", "brake", "boost"))

	feed := input.NewFeed(g.EventBus())
	report := input.Report{Held: []input.Level{{Control: "PadLeftTrigger", Pad: 1, Value: 0.6}}}
	check(input.Install(g.Stage))
	check(feed.Send(report))
	check(g.Step(1))
	fmt.Printf("%.2f\n", in.Player(1).Value("throttle"))
	// Output: -0.50
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
