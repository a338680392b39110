package swarm

import (
	"math/rand/v2"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/input"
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

// Perk is the component of something that a level-up can offer. The perks are a keeper's children.
type Perk struct {
	Title, Text, Icon string
	Level, Max        int
}

// Boost is the component of a [Perk] that adds to the player's numbers.
type Boost struct{ Health, Speed, Reach, Might float32 }

// Chosen is the event of a player's choice at a level-up.
type Chosen struct {
	Player int
	Title  string
}

// loot drops pickups, and has those within a standing keeper's reach fly to that keeper.
func (r rules) loot() system.System {
	return system.New("loot", func(c *system.Context) error {
		w, space := c.World(), collision.SpaceOf(c)
		system.OnEntity(c, func(e entity.Removed, drops *Drops) {
			for _, drop := range *drops {
				if c.Rand().Float32() < drop.Chance {
					r.spawn(c, drop.Prefab, Owner{ownerOf(c, e.ID)}, transform.Transform2d{Position: positionOf(c, e.ID)})
				}
			}
		})
		system.On(c, func(system.Computation) {
			for _, keeper := range standingKeepers(c) {
				here := transform.Transform2d{Position: positionOf(c, keeper)}
				for _, id := range space.Overlapping(nil, collision.Circle(playerOf(c, keeper).Reach), here, onlyLoot) {
					if _, flying := entity.Value[navigation.Agent](w, id); flying { // another keeper has just reached it
						continue
					}
					c.Fail(entity.Remove[collision.Collider](w, id))
					c.Fail(entity.Set(w, id, navigation.Agent{Speed: 220, Radius: 1, Follow: keeper, StopDistance: 8, Flying: true}))
				}
			}
		}, system.In(system.React), system.Every(4))
		system.OnEntity(c, func(e navigation.Arrived, loot *Loot) {
			agent, _ := entity.Value[navigation.Agent](w, e.ID)
			if player := entity.Get[Player](w, agent.Follow); player.standing() {
				player.Experience += loot.Experience
				player.Health = min(player.Health+loot.Health, player.MaxHealth)
			}
			play(c, "sounds/swarm/spark.wav", e.ID)
			c.Fail(c.RemoveEntity(e.ID))
		})
		return nil
	})
}

// levelUp gives a keeper its next level, and one of its perks the next too.
func levelUp(c *system.Context, keeper, perkID entity.ID) {
	player, perk := entity.Get[Player](c.World(), keeper), entity.Get[Perk](c.World(), perkID)
	player.Experience -= player.needed()
	player.Choosing, player.SafeUntil = false, 0
	player.Level++
	perk.Level++
	boost, _ := entity.Value[Boost](c.World(), perkID)
	player.Health += boost.Health
	player.MaxHealth += boost.Health
	player.Speed += boost.Speed
	player.Reach += boost.Reach
	player.Might += boost.Might
	system.Emit(c, Chosen{player.Number, perk.Title})
}

// card is a perk on offer.
type card struct {
	ID entity.ID
	Perk
}

const cardsDealt = 3

// deal returns the random perks that are on offer at a keeper's level. It has a generator of its
// own, so that a local menu gets the same cards as the simulation, and no rollback changes them.
func deal(c *system.Context, keeper entity.ID) (cards []card) {
	w, player := c.World().Simulation(), playerOf(c, keeper)
	for id := range w.Children(keeper) {
		if perk, _ := entity.Value[Perk](w, id); perk.Level < perk.Max {
			cards = append(cards, card{id, perk})
		}
	}
	random := rand.New(rand.NewPCG(runOf(c).Seed, uint64(player.Level*input.MaxPlayers+player.Number)))
	random.Shuffle(len(cards), func(i, j int) { cards[i], cards[j] = cards[j], cards[i] })
	return cards[:min(cardsDealt, len(cards))]
}
