package render

import (
	"fmt"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/internal/once"
)

// AnimateName is the name of the system that [Animate] returns.
const AnimateName = "render-animate"

// Animate returns the part of [System] that changes game state, for a simulated scene that only its local half draws. It plays animations,
// advances flashes, shakes and [FadeTo], and moves the cameras that follow. It draws nothing. A scene cannot have both systems.
func Animate() system.System { return system.New(AnimateName, setUpAnimation) }

// isAnimated reports whether a scene has either system.
func isAnimated(c *system.Context) bool {
	stage := scene.StageOf(c)
	return stage.HasSystem(c.Scene(), Name) || stage.HasSystem(c.Scene(), AnimateName)
}

func setUpAnimation(c *system.Context) error {
	c.RefusePhase()
	if stage := scene.StageOf(c); stage.HasSystem(c.Scene(), Name) && stage.HasSystem(c.Scene(), AnimateName) {
		return fmt.Errorf("%w: render.System does all that render.Animate does, so a scene cannot have both", ErrInvalid)
	}
	animations, cameras, fade := once.NewCache[animated](c), newFollower(c), entity.Resource[Fade](c.World())
	requireCompanions(c)
	system.On(c, func(e system.Computation) {
		animate(c, animations, e)
		cameras.move(e)
		fade.advance(c, e)
	}, system.In(system.React))
	runTimedEffects[Flash](c)
	runTimedEffects[Shake](c)
	system.On(c, fade.renameScene)
	return nil
}

// requireAnimate has a local half fail the game if its simulated scene has a component that advances on ticks, and no system to advance it.
func requireAnimate(c *system.Context) {
	simulated := c.Simulation()
	animations, flashes := system.NewCache[struct{ _ []Animation }](simulated), system.NewCache[struct{ _ []Flash }](simulated)
	shakes, cameras2d := system.NewCache[struct{ _ []Shake }](simulated), system.NewCache[cameras[Camera2d]](simulated)
	fail := func(id entity.ID, what string) {
		c.Fail(fmt.Errorf("%s: %w: its %s is game state, which a local half cannot advance: add render.Animate() to the simulated scene %q",
			simulated.World().Describe(id), system.ErrIncomplete, what, c.Scene()))
	}
	system.On(c, func(system.Computation) {
		if isAnimated(simulated) {
			return
		}
		for id := range animations.IDs() {
			fail(id, "Animation")
			return
		}
		for id := range flashes.IDs() {
			fail(id, "Flash")
			return
		}
		for id := range shakes.IDs() {
			fail(id, "Shake")
			return
		}
		for b := range cameras2d.Batches() {
			for i, id := range b.ID {
				if b.Camera[i].Follow != 0 {
					fail(id, "Camera2d, which follows,")
					return
				}
			}
		}
	}, system.In(system.React))
}
