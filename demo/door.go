package main

import (
	"errors"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
)

// Door takes whoever has Health and comes within reach to another scene.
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

func doorSystem() system.System {
	return system.New("door", func(c *system.Context) error {
		doors, bodies := system.NewCache[doors](c), system.NewCache[bodies](c)
		system.On(c, func(system.Computation) {
			for d := range doors.Batches() {
				for i, door := range d.Door {
					for id := range near(bodies, d.Place[i], door.Reach) {
						if err := cross(c, id, d.ID[i], door); err != nil {
							c.Fail(err)
						}
						return // one crossing a tick: the scene ends with it
					}
				}
			}
		}, system.In(system.React)) // after the transform systems, so that places are current
		return nil
	})
}

// cross moves an entity, and with it the game, to the scene behind a door.
func cross(c *system.Context, id, doorID entity.ID, door Door) error {
	w, stage := c.World(), scene.StageOf(c)
	if err := errors.Join(stage.Transfer(id, c.Scene(), door.To), stage.SwitchScene(c.Scene(), door.To)); err != nil {
		return err
	}
	if t := entity.Get[transform.Transform2d](w, id); t != nil {
		t.Position = door.Exit
	}
	e := Crossed{Who: w.Name(id), Door: w.Name(doorID), UUID: w.UUID(id)}
	for child := range w.Children(id) {
		e.Carrying = append(e.Carrying, w.Name(child))
	}
	system.Emit(c, e)
	return nil
}
