package sunstone

import (
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/render"
)

// Door leads to another scene, for a player who presses "up" in front of it.
type Door struct {
	To      string
	Arrival string // the name of a spot on that scene's map, if the player goes along
	Needs   Item   // the item that unlocks it, if any
	Locked  string // the notice for a player who lacks that item
}

// Crossed says that the player has gone through a door.
type Crossed struct{ From, To string }

const fadeSeconds = 0.7

func fadeTo(c *system.Context, to string) error {
	return render.FadeTo(c, to, fadeSeconds, render.Color{})
}

// fadingOut reports whether the system's scene is fading out. Doors, menus and damage are ignored meanwhile.
func fadingOut(c *system.Context) bool {
	return entity.Resource[render.Fade](c.World()).From == c.Scene()
}

// doors takes the player through a [Door] in three steps: "up" starts a fade, the player and the fox
// transfer to the next scene while the screen is dark, and they are placed when that scene activates.
func doors() system.System {
	return system.New("doors", func(c *system.Context) error {
		w := c.World()
		system.OnEntity(c, func(e input.Acted, r *Runner) {
			if e.Action != "up" || !e.Down || fadingOut(c) || r.Stunned > 0 {
				return
			}
			for _, other := range collision.SpaceOf(c).Contacts(nil, e.Entity) {
				if door, found := entity.Value[Door](w, other); found {
					c.Fail(tryDoor(c, e.Entity, other, door))
				}
			}
		})
		system.On(c, func(e render.Faded) { // the screen is dark
			if p, _ := entity.Value[Player](w, playerID(w)); e.From == c.Scene() && p.Arrival != "" {
				stage := scene.StageOf(c)
				c.Fail(errors.Join(stage.Transfer(playerID(w), e.From, e.To), stage.Transfer(foxID(w), e.From, e.To)))
				system.Emit(c, Crossed{e.From, e.To})
			}
		})
		system.On(c, func(e scene.Activated) {
			if e.Scene == c.Scene() {
				c.Fail(arrive(c))
			}
		})
		return nil
	})
}

// tryDoor opens a door and starts the fade, or shows its Locked notice.
func tryDoor(c *system.Context, player, id entity.ID, door Door) error {
	w := c.World()
	if held, _ := entity.Value[Inventory](w, player); door.Needs != "" && held[door.Needs] == 0 {
		system.Emit(c, Notice{door.Locked})
		return nil
	}
	if sheet := entity.Get[render.SpriteSheet](w, id); sheet != nil {
		sheet.Frame = 1
	}
	entity.Get[Player](w, player).Arrival = door.Arrival
	entity.Get[Runner](w, player).Stunned = int(fadeSeconds*float32(c.TickRate())) / 2
	playSound(c, "door")
	return fadeTo(c, door.To)
}

// arrive puts the player, the fox and the camera at the spot that Player.Arrival names, if it names one.
func arrive(c *system.Context) error {
	w := c.World()
	player := playerID(w)
	p := entity.Get[Player](w, player)
	if p == nil || p.Arrival == "" {
		return nil
	}
	spot, found := w.Named(p.Arrival)
	if !found {
		return fmt.Errorf("no map has a spot named %q", p.Arrival)
	}
	p.Arrival, p.Haven = "", worldPosition(w, spot)
	camera, _ := w.Named(c.Scene() + " camera")
	view := entity.Get[render.Camera2d](w, camera)
	view.Follow = player
	return errors.Join(teleport(w, player, p.Haven), teleport(w, foxID(w), p.Haven.Sub(mgl32.Vec2{followDistance - 2, 0})),
		render.Teleport(w, camera, p.Haven.Add(view.Offset)))
}
