package scene_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

func TestAnInstalledSystemRunsOnceAndFirstWhicheverScenesRun(t *testing.T) {
	type knock struct{}
	var log []string
	installed := system.New("whole", func(c *system.Context) error {
		system.On(c, func(system.Computation) { log = append(log, fmt.Sprint("tick ", c.Ticks())) })
		system.On(c, func(knock) { log = append(log, "knock") })
		return nil
	})
	installer := system.New("part", func(c *system.Context) error {
		system.On(c, func(system.Computation) { system.Emit(c, knock{}) })
		return scene.StageOf(c).Install(installed)
	})
	g := game.New()
	start, err := g.Snapshot()
	if err := errors.Join(err, g.AddScene(scene.New("a")), g.AddScene(scene.New("menu")), g.AddSystem("a", installer), g.Install(installed),
		g.Step(1), g.ActivateScene("a"), g.Step(1), g.PushScene("menu"), g.Step(1)); err != nil {
		t.Fatal(err)
	}
	for id, want := range map[string]bool{"a": true, "menu": false} {
		if paused, err := g.IsPaused(id); paused != want || err != nil {
			t.Errorf("IsPaused(%q) = %v, %v", id, paused, err)
		}
	}
	if err := errors.Join(g.Restore(start), g.Step(1)); err != nil {
		t.Fatal(err)
	}
	if _, err := g.IsPaused("a"); !errors.Is(err, scene.ErrUnknownScene) {
		t.Errorf("IsPaused of a scene that is gone: %v", err)
	}
	if want := []string{"tick 1", "tick 2", "knock", "tick 3", "tick 1"}; !slices.Equal(log, want) {
		t.Errorf("got %q, want %q", log, want)
	}
}

func TestAnInstalledSystemIsRefusedWhatNeedsAScene(t *testing.T) {
	type count struct{ N int }
	for name, use := range map[string]func(*system.Context){
		"a cache": func(c *system.Context) { system.NewCache[struct{ Count []count }](c) },
		"State":   func(c *system.Context) { system.State[count](c) },
	} {
		g := game.New()
		err := g.Install(system.New("whole", func(c *system.Context) error {
			use(c)
			return nil
		}))
		if err == nil || !strings.Contains(err.Error(), "no scene") || g.Step(1) != nil {
			t.Errorf("%s: got %v, and then %v", name, err, g.Err())
		}
	}
}
