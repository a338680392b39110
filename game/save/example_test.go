package save_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"log"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	g := game.New()
	hero, err := g.AddEntity(Health{Points: 7, Max: 10})
	var file bytes.Buffer
	check(err)
	check(g.Step(100))
	check(save.Write(&file, g))

	loaded := game.New(game.Types(Health{})) // no system of this game uses Health
	check(save.Read(&file, loaded))
	health, _ := entity.Value[Health](loaded.World(), hero)
	fmt.Println(loaded.Engine().Tick(), health, loaded.Hash() == g.Hash())
	// Output: 100 {7 10} true
}

func ExampleMigrate() {
	first := game.New()
	hero, err := first.AddEntity(Health{Points: 7, Max: 10})
	var file bytes.Buffer
	check(err)
	check(save.Write(&file, first))

	type Vigour struct{ Share float32 }
	type healthV1 struct{ Points, Max int32 }
	toVigour := save.Migrate(here+"Health", func(old healthV1) (Vigour, error) {
		return Vigour{float32(old.Points) / float32(old.Max)}, nil
	})
	g := game.New()
	check(save.Read(&file, g, toVigour))
	fmt.Println(g.World().Components(hero))
	// Output: [{0.7}]
}

func Example_upgrade() {
	first := game.New()
	hero, err := first.AddEntity(entity.Name("hero"), render.Sprite{Image: "hero.png"})
	var file bytes.Buffer
	check(err)
	check(save.Write(&file, first))

	g := game.New(game.Types(render.Sprite{}))
	check(g.AddUpgrade(1, func(g *game.Game) error {
		for _, id := range entity.With[render.Sprite](g.World()) {
			if sprite := entity.Get[render.Sprite](g.World(), id); sprite.Image == "hero.png" {
				sprite.Image = "knight.png"
			}
		}
		hero, _ := g.World().Named("hero")
		return entity.Set(g.World(), hero, Health{Points: 10, Max: 10})
	}))
	check(save.Read(&file, g))
	fmt.Println(entity.Get[render.Sprite](g.World(), hero).Image, *entity.Get[Health](g.World(), hero))
	// Output: knight.png {10 10}
}

func ExampleReplay() {
	type Coin struct{ Value int32 }
	newGame := func(bonus int32) *game.Game {
		g := game.New()
		hero, err := g.AddEntity(Health{}, entity.Name("hero"))
		check(err)
		eventbus.Subscribe(g.EventBus(), func(c Coin) { entity.Get[Health](g.World(), hero).Points += c.Value + bonus })
		return g
	}

	g := newGame(0)
	var file bytes.Buffer
	recorder, err := save.Record(&file, g, save.Detailed())
	check(err)
	check(g.Step(41))
	check(eventbus.Post(g.EventBus(), Coin{5}))
	check(g.Step(20))
	check(recorder.Stop())

	fmt.Println(save.Replay(bytes.NewReader(file.Bytes()), newGame(0)))
	fmt.Println(save.Replay(bytes.NewReader(file.Bytes()), newGame(1)))
	// Output:
	// <nil>
	// the runs diverge at tick 42
	// 	entity "hero" (1v1): save_test.Health.Points is 5, against 6
}

func ExampleSlot() {
	g := game.New()
	slot := save.MemorySlot() // for a player: save.UserSlot("cave", "slot-1")
	fmt.Println(errors.Is(slot.Load(g), fs.ErrNotExist))
	check(g.Step(100))
	check(slot.Save(g))
	check(g.Step(50))
	check(slot.Load(g))
	fmt.Println(g.Engine().Tick())
	// Output:
	// true
	// 100
}

func ExampleRead() {
	cave := game.Scenes(scene.New("cave", scene.Systems(motion.System()), scene.Entity(Health{Points: 7})))
	types := game.Types(Health{}, Item{})
	played, loaded := game.New(types, cave), game.New(types, cave)

	_, err := played.Spawn("cave", Item{"gem"})
	var file bytes.Buffer
	check(err)
	check(save.Write(&file, played))
	check(save.Read(&file, loaded))
	fmt.Println(loaded.World().Len(), loaded.Hash() == played.Hash())
	// Output: 2 true
}
