//go:build e2e

package main

import (
	"os"
	"path/filepath"
	"testing"

	device "github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/demo/swarm"
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/internal/testing/must"
)

// The size of a phone on its side, in the page's pixels, and Swarm's resolution.
const phoneWidth, phoneHeight, swarmWidth, swarmHeight = 844, 390, 480, 270

// onPhone returns the finger that touches a logical pixel of Swarm, which fills the phone's height.
func onPhone(p mgl32.Vec2) *device.TouchPoint {
	const scale = float64(phoneHeight) / swarmHeight
	return &device.TouchPoint{X: phoneWidth/2 + float64(p.X()-swarmWidth/2)*scale, Y: float64(p.Y()) * scale}
}

// swarmWidgets plays a copy of Swarm in this process, to find the middles of the button Play and of a level-up's second card.
func swarmWidgets(t *testing.T) (play, card mgl32.Vec2) {
	t.Helper()
	g := gametest.New()
	must.OK(t, swarm.Build(g, os.DirFS(filepath.Join(root, "demo"))))
	middle := func(g *game.Game, name string) mgl32.Vec2 {
		at, err := gametest.Widget(t, g, name).Reach()
		must.OK(t, err)
		return at
	}
	play = middle(g, "Play")
	gametest.Click(t, g, "Play")
	entity.Get[swarm.Player](g.World(), gametest.Named(t, g, "player")).Experience = 100
	gametest.Step(t, g, 2)
	return play, middle(g, "card 2")
}

func TestSwarmIsPlayedByTouchAloneOnAPhone(t *testing.T) {
	play, card := swarmWidgets(t)
	url := serve(t, demo) + "/play?game=swarm"
	b := newTab(t, 1)
	must.OK(t, chromedp.Do(b.ctx, chromedp.EmulateViewport(phoneWidth, phoneHeight, chromedp.EmulateTouch, chromedp.EmulateMobile), chromedp.Navigate(url)))
	tap := func(at mgl32.Vec2) {
		b.touch(device.DispatchTouchEventTypeTouchStart, onPhone(at))
		b.touch(device.DispatchTouchEventTypeTouchEnd)
	}
	b.expect(t, "Render", "Render")
	tap(play)
	b.expect(t, "Activated    arena", "Render", "Render")

	// The stick is in the bottom left corner. A pillar stands to the right of the player, and a little lower.
	stick := mgl32.Vec2{79, swarmHeight - 79}
	b.touch(device.DispatchTouchEventTypeTouchStart, onPhone(stick))
	b.touch(device.DispatchTouchEventTypeTouchMove, onPhone(stick.Add(mgl32.Vec2{40, 25})))
	b.expect(t, "HitWall")
	b.touch(device.DispatchTouchEventTypeTouchEnd)

	b.expect(t, "Activated    stopped", "Render", "Render") // the enemies bring their sparks to a player who waits
	if blank(b.capture()) {
		t.Error("the page is blank")
	}
	tap(card)
	b.expect(t, "Chosen", "Deactivated  stopped")
}
