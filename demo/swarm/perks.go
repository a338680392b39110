package swarm

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/navigation"
	"github.com/diorama/diorama/transform"
)

// Drops is the component that lists the prefabs which an entity may leave behind when it is removed.
type Drops []struct {
	Prefab string
	Chance float32
}

// Loot is the component of a pickup.
type Loot struct {
	Experience int
	Health     float32
}

// Perk is the component of something that a level-up can offer. The perks are the player's children.
type Perk struct {
	Title, Text, Icon string
	Level, Max        int
}

// Boost is the component of a [Perk] that adds to the player's numbers.
type Boost struct{ Health, Speed, Reach, Might float32 }

// Chosen is the event of the player's choice at a level-up.
type Chosen struct {
	Perk  entity.ID
	Title string
}

// loot drops pickups, and has those within the player's reach fly to the player.
func (r rules) loot() system.System {
	return system.New("loot", func(c *system.Context) error {
		w, space := c.World(), collision.SpaceOf(c)
		system.OnEntity(c, func(e entity.Removed, drops *Drops) {
			for _, drop := range *drops {
				if c.Rand().Float32() < drop.Chance {
					r.spawn(c, drop.Prefab, transform.Transform2d{Position: positionOf(c, e.ID)})
				}
			}
		})
		system.On(c, func(system.Computation) {
			player := runOf(c).Player
			here := transform.Transform2d{Position: positionOf(c, player)}
			for _, id := range space.Overlapping(nil, collision.Circle(playerOf(c).Reach), here, onlyLoot) {
				c.Fail(entity.Remove[collision.Collider](w, id))
				c.Fail(entity.Set(w, id, navigation.Agent{Speed: 220, Radius: 1, Follow: player, StopDistance: 8, Flying: true}))
			}
		}, system.In(system.React), system.Every(4))
		system.OnEntity(c, func(e navigation.Arrived, loot *Loot) {
			player := entity.Get[Player](w, runOf(c).Player)
			player.Experience += loot.Experience
			player.Health = min(player.Health+loot.Health, player.MaxHealth)
			play(c, "sounds/swarm/spark.wav", e.ID)
			c.Fail(c.RemoveEntity(e.ID))
		})
		return nil
	})
}

// levelling applies the choice of a perk.
func levelling() system.System {
	return system.New("levelling", func(c *system.Context) error {
		system.OnEntity(c, func(e Chosen, perk *Perk) {
			player := entity.Get[Player](c.World(), runOf(c).Player)
			player.Experience -= player.needed()
			player.Level++
			perk.Level++
			boost, _ := entity.Value[Boost](c.World(), e.Perk)
			player.Health += boost.Health
			player.MaxHealth += boost.Health
			player.Speed += boost.Speed
			player.Reach += boost.Reach
			player.Might += boost.Might
		})
		return nil
	})
}

// card is a perk on offer.
type card struct {
	ID entity.ID
	Perk
}

// deal returns up to three random perks that have a level to gain.
func deal(c *system.Context) (cards []card) {
	for id := range c.World().Children(runOf(c).Player) {
		if perk, _ := entity.Value[Perk](c.World(), id); perk.Level < perk.Max {
			cards = append(cards, card{id, perk})
		}
	}
	c.Rand().Shuffle(len(cards), func(i, j int) { cards[i], cards[j] = cards[j], cards[i] })
	return cards[:min(3, len(cards))]
}
