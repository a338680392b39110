package sunstone

import (
	"strconv"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render"
)

// Gauge is an element of the HUD. With Heart set, it is one of the player's hearts. Otherwise it shows
// the count of an Item in its Text or, if it has no Text, is visible while the player has that item.
type Gauge struct {
	Heart int // from 1
	Item  Item
}

// Frames of art/items.png.
const fullHeart, emptyHeart = 7, 8

type gaugeCache struct {
	Gauge      []Gauge              `cache:"read"`
	Sheet      []render.SpriteSheet `cache:"optional"`
	Text       []render.Text        `cache:"optional"`
	Visibility []render.Visibility  `cache:"optional"`
}

// gauges updates each [Gauge] from the player's health and inventory.
func gauges() system.System {
	return system.New("gauges", func(c *system.Context) error {
		w, cache := c.World(), system.NewCache[gaugeCache](c)
		system.On(c, func(system.Computation) {
			health, _ := entity.Value[Health](w, playerID(w))
			held, _ := entity.Value[Inventory](w, playerID(w))
			for b := range cache.Batches() {
				for i, gauge := range b.Gauge {
					switch {
					case gauge.Heart > 0:
						b.Sheet[i].Frame = ifElse(health.Points >= gauge.Heart, fullHeart, emptyHeart)
					case b.Text != nil:
						b.Text[i].Value = strconv.Itoa(held[gauge.Item])
					default:
						b.Visibility[i].Hidden = held[gauge.Item] == 0
					}
				}
			}
		}, system.In(system.React))
		return nil
	})
}
