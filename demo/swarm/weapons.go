package swarm

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/ability"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
	"github.com/diorama/diorama/transform/fmath"
)

// Weapon is the component of a [Perk] that fires at each ring of its entity's alarm.
type Weapon struct {
	Shot     string // a prefab
	PerLevel int    // shots in a volley, for each level of the perk
	Speed    float32
	Fan      float32 // the degrees between shots, which then go at the nearest enemy; with 0 they go all round
	Held     bool    // the shots are the weapon's children, and so circle the player
	Distance float32 // from the player, at which they start
}

// Owner is the component that says whose shot an entity is. What the entity drops has the same owner.
type Owner struct{ Keeper entity.ID }

// Shot is the component of anything that wounds enemies.
type Shot struct {
	Damage float32
	Hits   int     // the enemies that it takes to stop it; with 0, none does
	Push   float32 // the speed at which it throws them back
	Shake  float32
	Sound  string
}

// Collision layers that queries ask for. prefabs.yaml lists them all.
var (
	onlyEnemies = collision.Filter{Mask: collision.Only(4)}
	onlyLoot    = collision.Filter{Mask: collision.Only(16)}
)

type armed struct {
	Perk   *Perk   `cache:"read"`
	Weapon *Weapon `cache:"read"`
}

func (r rules) weapons() system.System {
	return system.New("weapons", func(c *system.Context) error {
		w, space := c.World(), collision.SpaceOf(c)
		system.OnEntity(c, func(e ability.Rang, a armed) {
			keeper := w.Parent(e.Entity)
			weapon, from, count := a.Weapon, positionOf(c, keeper), a.Weapon.PerLevel*a.Perk.Level
			target, inRange := space.Nearest(from, 170, onlyEnemies)
			if count == 0 || !playerOf(c, keeper).standing() || weapon.Speed > 0 && !inRange {
				return
			}
			way := target.Point.Sub(from)
			aim, step := transform.Radians(fmath.Atan2(way.Y(), way.X())), 360/float32(count)
			if weapon.Fan > 0 {
				aim, step = aim.Mul(transform.Degrees(-weapon.Fan*float32(count/2))), weapon.Fan
			}
			var parent entity.ID
			if weapon.Held {
				parent, from, aim = e.Entity, mgl32.Vec2{}, transform.Rotation2d{}
			}
			for i := range count {
				turn := aim.Mul(transform.Degrees(step * float32(i)))
				shot := r.spawn(c, weapon.Shot, entity.ChildOf(parent), Owner{keeper}, motion.Velocity{Linear: turn.Apply(mgl32.Vec2{weapon.Speed, 0})})
				pose := entity.Get[transform.Transform2d](w, shot)
				pose.Position, pose.Rotation = from.Add(turn.Apply(mgl32.Vec2{weapon.Distance, 0})), turn
			}
		})
		system.NewCache[struct{ _ []Shot }](c).OnEnter(func(id entity.ID) {
			shot, _ := entity.Value[Shot](w, id)
			play(c, shot.Sound, id)
			if shot.Shake > 0 {
				system.Emit(c, Shaken{ownerOf(c, id), shot.Shake})
			}
		})
		return nil
	})
}

func ownerOf(c *system.Context, id entity.ID) entity.ID {
	owner, _ := entity.Value[Owner](c.World(), id)
	return owner.Keeper
}

// maxBites is the most health that a keeper loses at one ring of its alarm, so that a dash through the horde can be survived.
const maxBites = 7

// wounds has shots hurt enemies, and enemies the keepers.
func wounds() system.System {
	return system.New("wounds", func(c *system.Context) error {
		w, space := c.World(), collision.SpaceOf(c)
		collision.OnEntered(c, func(e collision.Entered, shot *Shot, enemy *Enemy) {
			player := entity.Get[Player](w, ownerOf(c, e.ID))
			if enemy.Health -= float32(shot.Damage * player.Might); enemy.Health <= 0 {
				player.Kills++
				splash(c, e.Other, enemy.Blood)
				play(c, "sounds/swarm/squash.wav", e.Other)
				c.Fail(c.RemoveEntity(e.Other))
			} else {
				away := fmath.Normalize2(positionOf(c, e.Other).Sub(positionOf(c, e.ID)))
				c.Fail(w.Insert(e.Other, render.Flash{Seconds: 0.15, Color: cream.WithAlpha(170)},
					motion.Velocity{Linear: fmath.Mul2(away, shot.Push)}, ability.Alarm{Name: "recovered", Ticks: 12}))
			}
			if shot.Hits--; shot.Hits == 0 {
				c.Fail(c.RemoveEntity(e.ID))
			}
		})
		system.OnEntity(c, func(e ability.Rang, _ *Enemy) { c.Fail(entity.Remove[motion.Velocity](w, e.Entity)) })

		system.OnEntity(c, func(e ability.Rang, player *Player) {
			var bites float32
			for _, id := range space.Contacts(nil, e.Entity) {
				enemy, _ := entity.Value[Enemy](w, id)
				bites += enemy.Bite
			}
			if bites > 0 && player.standing() && runOf(c).Ticks >= player.SafeUntil {
				player.Health -= min(bites, maxBites)
				play(c, "sounds/hurt.wav", e.Entity)
				system.Emit(c, Shaken{e.Entity, 3})
				c.Fail(entity.Set(w, e.Entity, render.Flash{Seconds: 0.2, Color: red}))
			}
		})
		return nil
	})
}
