package sunstone_test

import (
	"testing"

	"github.com/diorama/diorama/demo/sunstone"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/system/input"
)

func TestHowTheMenusLook(t *testing.T) {
	paused := func(s *session) { s.newGame(); s.walk(); s.tap("pause", 2) }
	for name, play := range map[string]func(*session){
		"title":    func(s *session) { s.wait(2); post(s, sunstone.Host{HasSave: true, CanQuit: true}) },
		"pause":    func(s *session) { paused(s); s.choose("Save", "Yes") },
		"question": func(s *session) { paused(s); s.choose("Quit to title") },
		"closing":  func(s *session) { paused(s); post(s, input.CloseRequested{}) },
		"ending": func(s *session) {
			s.newGame()
			s.inventory()[sunstone.Sunstone] = 1
			s.teleport(97, 14)
			s.tap("up", 45)
		},
		"touch": func(s *session) {
			s.newGame()
			s.pickUpPhone()
			s.pushStick(1, 0)
			s.wait(60)
			s.holdButton("Jump", 2)
		},
		"touch-pause":   func(s *session) { s.newGame(); s.pickUpPhone(); s.tapWidget("II"); s.wait(2) },
		"gamepad-pause": func(s *session) { s.newGame(); s.tap("PadStart", 2) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newQuickSession(t, slotWithSave(t))
			play(s)
			gametest.Golden(t, s.g, "testdata/menu-"+name+".png")
		})
	}
}
