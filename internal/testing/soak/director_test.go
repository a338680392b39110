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

// DirectorState is the director's state. It is a resource, so that a restore rewinds it.
type DirectorState struct {
	HeroScene      string // the scene that the hero is in
	TemporaryScene string // a scene that exists only for a while, or ""
	Trees          [3]entity.ID
}

// director is a system that changes the game from inside its ticks, on a fixed schedule.
type director struct {
	*system.Context
	*DirectorState
	stage *scene.Stage
	hero  entity.ID
}

// cycleTicks is the period of the director's schedule.
const cycleTicks = 512

func setUpDirector(c *system.Context) error {
	d := &director{Context: c, DirectorState: entity.Resource[DirectorState](c.World()), stage: scene.StageOf(c)}
	d.HeroScene = "desert"
	d.hero, _ = c.World().Named("hero")
	system.On(c, func(e system.Computation) { c.Fail(d.onTick(e.Tick)) })
	system.On(c, func(e ability.Used) {
		entity.Get[motion.Velocity](c.World(), e.Entity).Linear[1] = 60
		eventbus.Publish(c.Bus(), sound.Play{File: "beep.wav", Name: d.uniqueName("beep"), Scene: d.HeroScene})
	})
	return nil
}

func (d *director) onTick(tick uint64) error {
	switch tick % cycleTicks {
	case 20:
		return d.stage.PushScene("menu")
	case 24:
		return d.stage.PopScene()
	case 30:
		return d.goTo("cave")
	case 36:
		return d.stage.RestartScene("cave")
	case 42:
		d.TemporaryScene = d.uniqueName("room")
		return errors.Join(addScene(d.stage, scene.New(d.TemporaryScene, scene.Populate(populateLevel))), d.goTo(d.TemporaryScene))
	case 50:
		room := d.TemporaryScene
		d.TemporaryScene = ""
		return errors.Join(d.goTo("desert"), d.stage.RemoveScene(room))
	}
	switch tick % 32 {
	case 1:
		return d.spawnProjectile()
	case 7:
		return d.replaceTree(&d.Trees[d.Rand().IntN(len(d.Trees))])
	case 13:
		return d.moveChildren()
	}
	return nil
}

// uniqueName returns a name that has not been used before.
func (d *director) uniqueName(prefix string) string {
	return prefix + strconv.FormatUint(d.Ticks(), 10)
}

// goTo switches to another scene, and takes the hero along.
func (d *director) goTo(next string) error {
	from := d.HeroScene
	d.HeroScene = next
	return errors.Join(d.stage.Transfer(d.hero, from, next), d.stage.SwitchScene(from, next))
}

// spawnProjectile makes an entity that passes through the hero, and expires.
func (d *director) spawnProjectile() error {
	_, err := d.stage.Spawn(d.HeroScene, at(-8, 10+d.Rand().Float32()), collision.Collider{Shape: collision.Circle(3), Sensor: true},
		motion.Velocity{Linear: mgl32.Vec2{200, 0}}, ability.Lifetime{Ticks: 5}, render.Sprite{Image: "sheet.png"})
	return err
}

// replaceTree replaces a tree by one with a new name and UUID.
func (d *director) replaceTree(root *entity.ID) error {
	if d.World().Alive(*root) {
		if err := d.RemoveEntity(*root); err != nil {
			return err
		}
	}
	u := uuid.UUID{0xff}
	binary.LittleEndian.PutUint64(u[8:], d.Ticks())
	id, err := d.stage.Spawn(d.HeroScene, entity.Name(d.uniqueName("tree")), u, at(d.Rand().Float32(), 40), Bag{map[string]int{d.uniqueName("coin"): 1}}, Drifter{0.25})
	if err != nil {
		return err
	}
	*root = id
	_, err = d.stage.Spawn(d.HeroScene, entity.ChildOf(id), at(1, 1), Bag{map[string]int{}}, render.Text{Value: d.uniqueName("leaf")},
		motion.MoveTo{To: mgl32.Vec2{9, 9}, Ticks: 4})
	return errors.Join(err, d.stage.DeregisterEntity(d.HeroScene, motion.Name, id), d.stage.RegisterEntity(d.HeroScene, "drifters", id))
}

// moveChildren moves one tree's children to another.
func (d *director) moveChildren() (err error) {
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
