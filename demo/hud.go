package main

import (
	"fmt"
	"image/color"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// Gauge shows somebody's health in its entity's Text, or as the width of its Sprite.
type Gauge struct {
	Of    entity.ID
	Width float32 // at full health
}

type gauges struct {
	Gauge  []Gauge         `cache:"read"`
	Text   []render.Text   `cache:"optional"`
	Sprite []render.Sprite `cache:"optional"`
}

func hudSystem() system.System {
	return system.New("hud", func(c *system.Context) error {
		w, gauges := c.World(), system.NewCache[gauges](c)
		system.On(c, func(system.Computation) {
			for b := range gauges.Batches() {
				for i, gauge := range b.Gauge {
					health, _ := entity.Value[Health](w, gauge.Of)
					if b.Text != nil {
						b.Text[i].Value = fmt.Sprintf("%d / %d", health.Current, health.Max)
					}
					if b.Sprite != nil {
						b.Sprite[i].Size[0] = gauge.Width * float32(health.Current) / float32(max(health.Max, 1))
					}
				}
			}
		}, system.In(system.React))
		system.On(c, func(e Hurt) { c.Fail(floatNumber(c, e.Entity, -e.Amount, color.NRGBA{0xff, 0xf1, 0xc1, 0xff})) })
		system.On(c, func(e Heal) { c.Fail(floatNumber(c, e.Entity, e.Amount, color.NRGBA{0x8f, 0xe8, 0xd8, 0xff})) })
		return nil
	})
}

// floatNumber makes a number rise from over an entity and fade away.
func floatNumber(c *system.Context, over entity.ID, n int, ink color.NRGBA) error {
	const ticks = 50
	place, _ := transform.Global(c.World(), over)
	_, err := c.Spawn(
		transform.Transform2d{Position: place.Position2d().Add(mgl32.Vec2{0, 28})}, transform.DrawLayer(5),
		render.Text{Value: fmt.Sprintf("%+d", n), Size: 12, Color: ink},
		motion.Velocity{Linear: mgl32.Vec2{0, 24}}, motion.FadeTo{Delay: ticks / 2, Ticks: ticks / 2}, ability.Lifetime{Ticks: ticks})
	return err
}

// caption shows a line of the story, if the game has an entity for that.
func caption(g *game.Game, line string) {
	id, _ := g.World().Named("caption")
	if text := entity.Get[render.Text](g.World(), id); text != nil {
		text.Value = line
	}
}
