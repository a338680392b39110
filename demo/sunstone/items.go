package sunstone

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/motion"
)

// Item is a kind of thing that can be carried.
type Item string

// The items.
const (
	Stone    Item = "stone"
	Water    Item = "water"
	Key      Item = "key"
	Gem      Item = "gem"
	Sunstone Item = "sunstone"
)

// Gems is the number of gems in all the maps.
const Gems = 20

// Inventory counts what the player carries.
type Inventory map[Item]int

// Pickup gives an item to whoever has an [Inventory] and touches it.
type Pickup struct {
	Item Item
	// Refill, if not zero, makes it a heap that never runs out, and tops the item up to this count.
	Refill int
}

// Collected says that the player has picked something up, and how many of it they now have.
type Collected struct {
	Item Item
	Have int
}

// collecting gives a [Pickup] to the entity that touches it.
func (s *services) collecting() system.System {
	return system.New("collecting", func(c *system.Context) error {
		collision.OnEntered(c, func(e collision.Entered, pickup *Pickup, inventory *Inventory) {
			held := *inventory
			if pickup.Refill > 0 && held[pickup.Item] >= pickup.Refill {
				return
			}
			held[pickup.Item] = cmp.Or(pickup.Refill, held[pickup.Item]+1)
			system.Emit(c, Collected{pickup.Item, held[pickup.Item]})
			if pickup.Refill == 0 {
				c.Fail(c.RemoveEntity(e.ID))
			}
			if stage := scene.StageOf(c); pickup.Item == Sunstone { // a halo, as the player's child, goes through doors with them
				c.Fail(stage.Enter(c.Scene(), c.Must(s.prefabs.Spawn(stage.GameHome(), "Halo", entity.ChildOf(e.Other)))))
			}
		})
		return nil
	})
}

type inventoryCache struct {
	ID         []entity.ID
	Inventory  []Inventory
	Health     []Health
	Runner     []Runner           `cache:"read"`
	Controller []input.Controller `cache:"read"`
}

// useItem uses the named ability and one of an item, for entity i of a batch. If either is unavailable it uses neither, and returns false.
func useItem(c *system.Context, b inventoryCache, i int, item Item, name string) bool {
	if b.Runner[i].Stunned > 0 || b.Inventory[i][item] == 0 || !ability.Use(c, b.ID[i], name) {
		return false
	}
	b.Inventory[i][item]--
	return true
}

// throwing throws a stone ahead, or with "up" held in a high arc.
func (s *services) throwing() system.System {
	return system.New("throwing", func(c *system.Context) error {
		w, cache := c.World(), system.NewCache[inventoryCache](c)
		system.On(c, func(system.Computation) {
			for b := range cache.Batches() {
				for i, id := range b.ID {
					in, speed := &b.Controller[i], mgl32.Vec2{260, 20}
					if !in.Pressed("fire") && !in.Down("fire") || !useItem(c, b, i, Stone, "throw") {
						continue
					}
					if in.Down("up") {
						speed = mgl32.Vec2{150, 170}
					}
					speed[0] *= b.Runner[i].Facing
					s.spawn(c, "Stone", transformAt(worldPosition(w, id).Add(mgl32.Vec2{0, 12})), motion.Velocity{Linear: speed})
				}
			}
		})
		shatter := func(id entity.ID) {
			s.puff(c, worldPosition(w, id).Sub(mgl32.Vec2{0, 4}))
			c.Fail(c.RemoveEntity(id))
		}
		system.OnEntity(c, func(e collision.Landed, _ *Missile) { shatter(e.ID) })
		system.OnEntity(c, func(e collision.HitWall, _ *Missile) { shatter(e.ID) })
		return nil
	})
}

// drinking trades a flask of water for full health, unless the player has full health already or is dying.
func drinking() system.System {
	return system.New("drinking", func(c *system.Context) error {
		cache := system.NewCache[inventoryCache](c)
		system.On(c, func(system.Computation) {
			for b := range cache.Batches() {
				for i := range b.ID {
					h := &b.Health[i]
					if b.Controller[i].Pressed("drink") && h.Points > 0 && h.Points < h.Max && useItem(c, b, i, Water, "drink") {
						h.Points = h.Max
					}
				}
			}
		})
		return nil
	})
}
