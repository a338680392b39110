package soak_test

import (
	"encoding/binary"
	"errors"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/sound"
	"github.com/diorama/diorama/transform"
)

// Plot is what the director remembers.
type Plot struct {
	Here  string // the scene that the hero is in
	Room  string // a scene that exists only for a while, or ""
	Trees [3]entity.ID
}

// director changes the game from within its ticks.
type director struct {
	*system.Context
	*Plot
	stage *scene.Stage
	hero  entity.ID
}

// act is the length in ticks of the director's programme.
const act = 512

func direct(c *system.Context) error {
	d := &director{Context: c, Plot: entity.Resource[Plot](c.World()), stage: scene.StageOf(c)}
	d.Here = "desert"
	d.hero, _ = c.World().Named("hero")
	system.On(c, func(e system.Computation) { c.Fail(d.cue(e.Tick)) })
	system.On(c, func(e ability.Used) {
		entity.Get[motion.Velocity](c.World(), e.Entity).Linear[1] = 60
		eventbus.Publish(c.Bus(), sound.Play{File: "beep.wav", Name: d.fresh("beep"), Scene: d.Here})
	})
	return nil
}

func (d *director) cue(tick uint64) error {
	switch tick % act {
	case 20:
		return d.stage.PushScene("menu")
	case 24:
		return d.stage.PopScene()
	case 30:
		return d.goTo("cave")
	case 36:
		return d.stage.RestartScene("cave")
	case 42:
		d.Room = d.fresh("room")
		return errors.Join(addScene(d.stage, scene.New(d.Room, scene.Populate(field))), d.goTo(d.Room))
	case 50:
		room := d.Room
		d.Room = ""
		return errors.Join(d.goTo("desert"), d.stage.RemoveScene(room))
	}
	switch tick % 32 {
	case 1:
		return d.throw()
	case 7:
		return d.replant(&d.Trees[d.Rand().IntN(len(d.Trees))])
	case 13:
		return d.graft()
	}
	return nil
}

// fresh returns a name that has not been used before.
func (d *director) fresh(kind string) string { return kind + strconv.FormatUint(d.Ticks(), 10) }

func (d *director) goTo(next string) error {
	from := d.Here
	d.Here = next
	return errors.Join(d.stage.Transfer(d.hero, from, next), d.stage.SwitchScene(from, next))
}

// throw makes an entity that passes through the hero, and expires.
func (d *director) throw() error {
	_, err := d.stage.Spawn(d.Here, at(-8, 10+d.Rand().Float32()), collision.Collider{Shape: collision.Circle(3), Sensor: true},
		motion.Velocity{Linear: mgl32.Vec2{200, 0}}, ability.Lifetime{Ticks: 5}, render.Sprite{Image: "sheet.png"})
	return err
}

// replant replaces a tree by one with a new name and UUID.
func (d *director) replant(root *entity.ID) error {
	if d.World().Alive(*root) {
		if err := d.RemoveEntity(*root); err != nil {
			return err
		}
	}
	u := uuid.UUID{0xff}
	binary.LittleEndian.PutUint64(u[8:], d.Ticks())
	id, err := d.stage.Spawn(d.Here, entity.Name(d.fresh("tree")), u, at(d.Rand().Float32(), 40), Bag{map[string]int{d.fresh("coin"): 1}}, Buoy{0.25})
	if err != nil {
		return err
	}
	*root = id
	_, err = d.stage.Spawn(d.Here, entity.ChildOf(id), at(1, 1), Bag{map[string]int{}}, render.Text{Value: d.fresh("leaf")},
		motion.MoveTo{To: mgl32.Vec2{9, 9}, Ticks: 4})
	return errors.Join(err, d.stage.DeregisterEntity(d.Here, motion.Name, id), d.stage.RegisterEntity(d.Here, "buoys", id))
}

// graft moves one tree's children to another.
func (d *director) graft() (err error) {
	w := d.World()
	from, to := d.Trees[d.Rand().IntN(len(d.Trees))], d.Trees[d.Rand().IntN(len(d.Trees))]
	if !w.Alive(to) {
		return nil
	}
	for child := range w.Children(from) {
		err = errors.Join(err, transform.Reparent(w, child, to))
	}
	return err
}
