package sound_test

import (
	"encoding/binary"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/sound"
	"github.com/diorama/diorama/transform"
)

func Example() {
	g := game.New()
	render.DisplayOf(g.World()).Assets = os.DirFS("testdata")
	cave := scene.New("cave", scene.Systems(sound.System()), scene.Populate(func(c *system.Context) error {
		system.Emit(c, sound.Play{File: "long.ogg", Name: "music", Loop: true, Scene: c.Scene()})
		return nil
	}))
	check(g.Apply(game.Scenes(cave)))
	eventbus.Publish(g.EventBus(), sound.SetVolume{Name: "music", Volume: 0.4})

	stream := sound.MixerOf(g.World()).Open()
	second := make([]float32, 2*sound.SampleRate)
	if err := binary.Read(stream, binary.LittleEndian, second); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("peak %.1f\n", slices.Max(second))
	// Output: peak 0.2
}

// newGame returns a game whose assets are this package's test files, and in which a scene "level" runs with the sound system.
func newGame() *game.Game {
	g := game.New()
	render.DisplayOf(g.World()).Assets = os.DirFS("testdata")
	check(g.Apply(game.Scenes(scene.New("level", scene.Systems(sound.System())))))
	return g
}

func ExamplePlay() {
	type Hit struct{ Enemy entity.ID }
	g := newGame()
	effects := system.New("effects", func(c *system.Context) error {
		system.On(c, func(hit Hit) {
			pitch := optional.Of(0.9 + 0.2*rand.Float32())
			system.Emit(c, sound.Play{File: "short.ogg", Group: "effects", Pitch: pitch, Entity: hit.Enemy, MaxCopies: 4})
		})
		return nil
	})
	enemy, err := g.Spawn("level", transform.Transform2d{})
	check(err)
	check(g.AddSystem("level", effects))
	for range 200 {
		eventbus.Publish(g.EventBus(), Hit{enemy})
	}
	fmt.Println(len(sound.MixerOf(g.World()).Playing()), "copies")
	// Output: 4 copies
}

func ExamplePlay_crossFade() {
	g := newGame()
	bus := g.EventBus()
	eventbus.Publish(bus, sound.Play{File: "long.ogg", Name: "music", Loop: true})
	eventbus.Publish(bus, sound.Play{File: "long.mp3", Name: "music", Loop: true, Fade: 2}) // takes its place over two seconds
	eventbus.Publish(bus, sound.SetPitch{Name: "music", Pitch: 1.2, Fade: 0.5})
	fmt.Println(sound.MixerOf(g.World()).Playing()[0].File)
	eventbus.Publish(bus, sound.Stop{Name: "music", Fade: 3})
	// Output: long.mp3
}

func ExampleSource() {
	g := newGame()
	cave := scene.New("cave", scene.Systems(sound.System()),
		scene.Entity(sound.Source{File: "long.ogg", Group: "music", Fade: 1}))
	check(g.AddScene(cave))
	check(g.SwitchScene("level", "cave"))
	fmt.Println(sound.MixerOf(g.World()).Playing()[0].File)
	// Output: long.ogg
}

func ExampleListener() {
	g := newGame()
	river := scene.New("river", scene.Systems(sound.System()),
		scene.Entity(transform.Transform2d{}, render.Camera2d{}, sound.Listener{}),
		scene.Entity(transform.Transform2d{Position: mgl32.Vec2{200, 0}}, sound.Source{File: "vbr.mp3", Range: optional.Of(400)}))
	check(g.AddScene(river))
	check(g.SwitchScene("level", "river"))
	eventbus.Publish(g.EventBus(), sound.Play{File: "short.ogg", At: optional.XY(-2500, 80)}) // out of earshot

	frames := make([][2]float32, 4800)
	if err := binary.Read(sound.MixerOf(g.World()).Open(), binary.LittleEndian, frames); err != nil {
		log.Fatal(err)
	}
	var left, right float32
	for _, f := range frames {
		left, right = max(left, f[0]), max(right, f[1])
	}
	fmt.Printf("left %.2f, right %.2f\n", left, right)
	// Output: left 0.13, right 0.25
}

func ExampleSetVolume() {
	g := newGame()
	eventbus.Publish(g.EventBus(), sound.SetVolume{Group: "music", Volume: 0.4})
	eventbus.Publish(g.EventBus(), sound.SetVolume{Volume: 0.8}) // the master volume
	slider := sound.MixerOf(g.World()).Volume("music")
	fmt.Println(slider)
	// Output: 0.4
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
