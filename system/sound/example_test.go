package sound_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/sound"
)

func Example() {
	g := game.New()
	render.DisplayOf(g.World()).Assets = os.DirFS("testdata")
	cave := scene.New("cave", scene.Populate(func(c *system.Context) error {
		system.Emit(c, sound.Play{File: "long.ogg", Name: "music", Loop: true, Scene: c.Scene()})
		return nil
	}))
	if err := errors.Join(g.AddScene(cave), g.AddSystem("cave", sound.System()), g.ActivateScene("cave")); err != nil {
		log.Fatal(err)
	}
	eventbus.Publish(g.EventBus(), sound.SetVolume{Name: "music", Volume: 0.4})

	stream := sound.MixerOf(g.World()).Open()
	second := make([]float32, 2*sound.SampleRate)
	if err := binary.Read(stream, binary.LittleEndian, second); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("peak %.1f\n", slices.Max(second))
	// Output: peak 0.2
}
