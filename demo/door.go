package main

import (
	"errors"
	"image/color"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// Door fades to another scene when somebody with Health comes within reach, and takes them along if they stay.
type Door struct {
	Reach float32
	To    string
	Exit  mgl32.Vec2 // where they stand in that scene
}

// Crossed says that somebody has gone through a door.
type Crossed struct {
	Who, Door string
	UUID      uuid.UUID
	Carrying  []string
}

type doors struct {
	ID    []entity.ID
	Door  []Door                      `cache:"read"`
	Place []transform.GlobalTransform `cache:"read"`
}

// fadeSeconds is the time from one scene in full light to the next.
const fadeSeconds = 0.7

func doorSystem() system.System {
	return system.New("door", func(c *system.Context) error {
		doors, bodies := system.NewCache[doors](c), system.NewCache[bodies](c)
		// visit acts on the first body that is at a door.
		visit := func(act func(id, doorID entity.ID, door Door) error) {
			for d := range doors.Batches() {
				for i, door := range d.Door {
					for id := range near(bodies, d.Place[i], door.Reach) {
						c.Fail(act(id, d.ID[i], door))
						return
					}
				}
			}
		}
		system.On(c, func(system.Computation) {
			visit(func(_, _ entity.ID, door Door) error { return render.FadeTo(c, door.To, fadeSeconds, color.NRGBA{}) })
		}, system.In(system.React)) // after the transform systems, so that places are current
		system.On(c, func(render.Faded) {
			visit(func(id, doorID entity.ID, door Door) error { return cross(c, id, doorID, door) })
		})
		return nil
	})
}

// cross moves an entity to the scene behind a door.
func cross(c *system.Context, id, doorID entity.ID, door Door) error {
	w := c.World()
	if err := errors.Join(scene.StageOf(c).Transfer(id, c.Scene(), door.To), render.Teleport(w, id, door.Exit)); err != nil {
		return err
	}
	e := Crossed{Who: w.Name(id), Door: w.Name(doorID), UUID: w.UUID(id)}
	for child := range w.Children(id) {
		e.Carrying = append(e.Carrying, w.Name(child))
	}
	system.Emit(c, e)
	return nil
}
