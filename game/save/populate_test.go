package save_test

import (
	"errors"
	"io"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

func gameWithPopulate(t *testing.T, populate func(*system.Context) error) *game.Game {
	g := game.New(game.Types(Health{}))
	must.OK(t, g.AddScene(scene.New("cave", scene.Populate(populate))), g.AddScene(scene.New("hud")))
	return g
}

func TestALoadDoesNotRunPopulateAgain(t *testing.T) {
	for _, opts := range [][]save.Option{nil, {save.Updated()}} {
		runs := 0
		coins := func(c *system.Context) error {
			runs++
			_, err := c.Spawn(Health{})
			return err
		}
		g, loaded := gameWithPopulate(t, coins), gameWithPopulate(t, coins)
		must.OK(t, g.ActivateScene("cave"), load(saved(t, g), loaded, opts...), loaded.DeactivateScene("cave"), loaded.ActivateScene("cave"))
		if runs != 1 || loaded.World().Len() != 1 {
			t.Errorf("it ran %d times and there are %d entities, want 1 and 1", runs, loaded.World().Len())
		}
	}
}

func TestAPopulateThatSubscribesIsRefusedAtTheSave(t *testing.T) {
	for says, subscribe := range map[string]func(*system.Context){
		"subscription to system.Computation": func(c *system.Context) { system.On(c, func(system.Computation) {}) },
		"a cache":                            func(c *system.Context) { system.NewCache[struct{ Health []Health }](c) },
	} {
		g := gameWithPopulate(t, func(c *system.Context) error {
			subscribe(c)
			return nil
		})
		must.OK(t, save.Write(io.Discard, g), g.ActivateScene("cave"))
		wantError(t, save.Write(io.Discard, g), save.ErrUnsavable, `"cave"`, says, "Populate", "Setup")
		wantError(t, save.Write(io.Discard, g, save.SkipLate()), save.ErrUnsavable, says)
		_, err := save.Record(io.Discard, g)
		wantError(t, err, save.ErrUnsavable, says)
	}
}

func TestAPopulateMayReadProgressAndNameEntitiesThatDie(t *testing.T) {
	type (
		progress struct{ KeyTaken bool }
		cast     struct{ Hero entity.ID }
	)
	build := func(v2 bool) *game.Game {
		g := game.New(game.Types(Health{}, progress{}))
		guide := add(t, g, entity.Name("guide"))
		must.OK(t, g.AddScene(scene.New("cave", scene.Populate(func(c *system.Context) (err error) {
			if !entity.Resource[progress](c.World()).KeyTaken {
				_, err = c.Spawn(entity.Name("key"))
			}
			_, batErr := c.Spawn(entity.Name("bat"), Health{})
			hero, heroErr := c.Spawn(entity.Name("hero"), Health{})
			system.State[cast](c).Hero = hero
			return errors.Join(err, batErr, heroErr, scene.StageOf(c).Enter(c.Scene(), guide))
		}), scene.Systems(system.New("heal", func(c *system.Context) error {
			who := system.State[cast](c)
			system.On(c, func(system.Computation) { entity.Get[Health](c.World(), who.Hero).Points++ })
			return nil
		})))), g.ActivateScene("cave"))
		if v2 {
			must.OK(t, g.AddScene(scene.New("bonus")))
		}
		return g
	}
	played, loaded := build(false), build(true)
	entity.Resource[progress](played.World()).KeyTaken = true
	must.OK(t, played.RemoveEntity(gametest.Named(t, played, "key")), played.RemoveEntity(gametest.Named(t, played, "guide")))
	must.OK(t, load(saved(t, played), loaded, save.Updated()), loaded.Step(10))
	gametest.Component(t, loaded, "hero", Health{Points: 10})
	gametest.Component(t, loaded, "bat", Health{})
}

func TestTypesThatOnlyAPopulateUsesNeedNoMention(t *testing.T) {
	loot := func(c *system.Context) error {
		_, err := c.Spawn(Item{"gem"}, Tagged[int]{c.Rand().Int()})
		eventbus.Publish(c.Bus(), Shout{})
		err = errors.Join(err, eventbus.Post(c.Bus(), Shout{}), scene.StageOf(c).ActivateScene("hud"))
		if _, found := c.World().Named("key"); !found {
			panic("locked")
		}
		return err
	}
	g := gameWithPopulate(t, loot)
	key := add(t, g, entity.Name("key"))
	must.OK(t, g.ActivateScene("cave"), g.Step(1))
	for range 2 { // the second time, the repeat fails
		loaded := gameWithPopulate(t, loot)
		eventbus.Subscribe(loaded.EventBus(), func(Shout) { t.Error("the repeat was heard") })
		must.OK(t, load(saved(t, g), loaded), loaded.Err())
		sameFuture(t, g, loaded, 2)
		if g.World().Alive(key) {
			must.OK(t, g.RemoveEntity(key))
		}
	}
	add(t, g, Marker{})
	failed := gameWithPopulate(t, loot)
	failGame(failed)
	wantRefusal(t, saved(t, g), failed, nil, save.ErrMismatch, here+"Marker", "game.Types")
	wantError(t, failed.Err(), game.ErrPanic)
}
