package sunstone_test

import (
	"bytes"
	"testing"

	"github.com/diorama/diorama/demo/sunstone"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/platform"
)

func (s *session) walk() {
	s.hold("ArrowRight", 10)
	s.wait(20)
}

func (s *session) saveAndResume() {
	s.Helper()
	s.tap("pause", 1)
	s.choose("Save", "Resume")
}

// slotWithSave returns a slot that holds the save of an earlier run, in which the player has 5 gems.
func slotWithSave(t *testing.T) save.Slot {
	slot := save.MemorySlot()
	s := newQuickSession(t, slot)
	s.newGame()
	s.inventory()[sunstone.Gem] = 5
	s.saveAndResume()
	return slot
}

// savedGems continues from a slot in another run, and returns the player's gems.
func savedGems(t *testing.T, slot save.Slot) int {
	s := newQuickSession(t, slot)
	s.choose("Continue")
	return s.inventory()[sunstone.Gem]
}

func TestLeavingAsksOnlyIfProgressWouldBeLost(t *testing.T) {
	if testing.Short() {
		t.Skip("it plays thousands of ticks, which takes minutes under the race detector")
	}
	histories := map[string]struct {
		play    func(*session) // after continuing from a save
		unsaved bool
	}{
		"just loaded":          {func(s *session) { s.wait(30) }, false},
		"walked":               {(*session).walk, true},
		"tapped within a tick": {func(s *session) { s.hold("jump", 0); s.wait(60) }, true},
		"walked and saved":     {func(s *session) { s.walk(); s.saveAndResume() }, false},
		"saved and walked":     {func(s *session) { s.saveAndResume(); s.walk() }, true},
		"walked and rewound":   {func(s *session) { s.wait(9); s.walk(); s.hold("rewind", 40) }, false},
		"walked and loaded":    {func(s *session) { s.walk(); s.tap("pause", 1); s.choose("Load", "Yes") }, false},
		"resumed with Space":   {func(s *session) { s.tap("pause", 1); s.hold("Space", 9) }, false},
		"began again":          {func(s *session) { s.walk(); s.tap("pause", 1); s.choose("Quit to title", "Yes"); s.newGame() }, false},
	}
	pauseAnd := func(button string) func(*session) {
		return func(s *session) { s.tap("pause", 1); s.choose(button) }
	}
	closeWindow := func(s *session) { post(s, input.CloseRequested{}) }
	stopped := func(s *session) bool { return s.g.TakeStop() }
	ways := map[string]struct {
		leave func(*session)
		left  func(*session) bool
	}{
		"quitting to the title":   {pauseAnd("Quit to title"), func(s *session) bool { return s.g.ActiveScenes()[0] == "title" }},
		"loading":                 {pauseAnd("Load"), func(s *session) bool { return len(s.g.ActiveScenes()) == 1 }},
		"closing the window":      {closeWindow, stopped},
		"closing it while paused": {func(s *session) { s.tap("pause", 1); closeWindow(s) }, stopped},
	}
	for historyName, history := range histories {
		for wayName, way := range ways {
			t.Run(historyName+"/"+wayName, func(t *testing.T) {
				s := newQuickSession(t, slotWithSave(t))
				s.choose("Continue")
				history.play(s)
				s.wait(2)
				s.want("a browser would ask", history.unsaved, platform.WindowOf(s.g.World()).Unsaved)
				if history.unsaved {
					for _, decline := range []string{"Enter", "Escape"} {
						place := s.cellOf("player")
						way.leave(s)
						s.want("the focus", "No", s.focus())
						s.tap(decline, 2)
						s.want("left after "+decline, false, way.left(s))
						s.choose("Resume")
						s.want("place", place, s.cellOf("player"))
					}
				}
				if way.leave(s); history.unsaved {
					s.choose("Yes")
				}
				s.want("left", true, way.left(s))
			})
		}
	}
}

func TestSavingAsksOnlyBeforeReplacingAnotherGame(t *testing.T) {
	saveOver := func(s *session) { s.tap("pause", 1); s.choose("Save", "Yes", "Resume") }
	for name, c := range map[string]struct {
		hasSave bool
		play    func(*session, save.Slot)
		asks    bool
	}{
		"the first save of all":   {false, func(s *session, _ save.Slot) { s.newGame() }, false},
		"a new game's first save": {true, func(s *session, _ save.Slot) { s.newGame() }, true},
		"its second":              {true, func(s *session, _ save.Slot) { s.newGame(); saveOver(s) }, false},
		"its second, after a rewind to before the first": {true, func(s *session, _ save.Slot) {
			s.newGame()
			s.walk()
			saveOver(s)
			s.hold("rewind", 40)
		}, false},
		"a continued game": {true, func(s *session, _ save.Slot) { s.choose("Continue") }, false},
		"a new game in the run that saved": {false, func(s *session, _ save.Slot) {
			s.newGame()
			s.tap("pause", 1)
			s.choose("Save", "Quit to title")
			s.newGame()
		}, true},
		"another tab has saved meanwhile": {false, func(s *session, slot save.Slot) {
			s.newGame()
			post(s, input.FocusChanged{})
			other := newQuickSession(s.T, slot)
			other.newGame()
			other.saveAndResume()
			post(s, input.FocusChanged{Focused: true})
		}, true},
	} {
		t.Run(name, func(t *testing.T) {
			slot := save.MemorySlot()
			if c.hasSave {
				slot = slotWithSave(t)
			}
			s := newQuickSession(t, slot)
			c.play(s, slot)
			s.inventory()[sunstone.Gem] = 9
			if len(s.g.ActiveScenes()) == 1 {
				s.tap("pause", 1)
			}
			if s.choose("Save"); c.asks {
				s.want("the focus", "No", s.focus())
				s.tap("Enter", 2)
				s.want("replaced after a no", false, savedGems(t, slot) == 9)
				s.choose("Save", "Yes")
			}
			s.want("saved gems", 9, savedGems(t, slot))
		})
	}
}

func TestKeysThatArriveInOneTickLoseNothing(t *testing.T) {
	for name, keys := range map[string][]string{
		"save and resume":            {"ArrowDown", "Enter", "Escape"},
		"save and quit to the title": {"ArrowDown", "Enter", "ArrowDown", "ArrowDown", "Enter"},
		"resume twice":               {"Enter", "P"},
	} {
		t.Run(name, func(t *testing.T) {
			slot := slotWithSave(t)
			s := newQuickSession(t, slot)
			s.choose("Continue")
			s.tap("pause", 1)
			for _, key := range keys {
				s.hold(key, 0)
			}
			s.wait(2)
			next := newQuickSession(t, slot)
			next.choose("Continue")
			gametest.Active(t, next.g, "desert")
		})
	}
}

func TestTheTitleSelectsContinueIfThereIsASave(t *testing.T) {
	for name, c := range map[string]struct {
		slot save.Slot
		play func(*session)
		want string
	}{
		"with none":               {save.MemorySlot(), func(*session) {}, "New game"},
		"from an earlier run":     {slotWithSave(t), func(*session) {}, "Continue"},
		"from this run":           {save.MemorySlot(), func(s *session) { s.newGame(); s.tap("pause", 1); s.choose("Save", "Quit to title") }, "Continue"},
		"after quitting, unsaved": {save.MemorySlot(), func(s *session) { s.newGame(); s.walk(); s.tap("pause", 1); s.choose("Quit to title", "Yes") }, "New game"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newQuickSession(t, c.slot)
			c.play(s)
			s.wait(2)
			s.want("the focus", c.want, s.focus())
			s.want("Continue is disabled", c.want != "Continue", gametest.Widget(t, s.g, "Continue").Disabled)
			s.want("closing would ask", false, platform.WindowOf(s.g.World()).Unsaved)
		})
	}
}

func TestQuitIsOfferedWhereThereIsSomethingToQuitTo(t *testing.T) {
	for canQuit, last := range map[bool]string{true: "Quit", false: "Continue"} {
		s := newQuickSession(t, save.MemorySlot())
		s.wait(2)
		post(s, sunstone.Host{HasSave: true, CanQuit: canQuit})
		s.tap("up", 1)
		s.tap("up", 1)
		s.want("the last button", last, s.focus())
		s.tap("Enter", 1)
		s.want("stopped", canQuit, s.g.TakeStop())
	}
}

func TestARecordingReplaysOnAMachineWithAnotherSave(t *testing.T) {
	for name, c := range map[string]struct{ recorded, replayed save.Slot }{
		"recorded with a save": {slotWithSave(t), save.MemorySlot()},
		"recorded with none":   {save.MemorySlot(), slotWithSave(t)},
	} {
		t.Run(name, func(t *testing.T) {
			s := newQuickSession(t, c.recorded)
			var file bytes.Buffer
			recorder, err := save.Record(&file, s.g)
			s.must(err)
			s.wait(2)
			s.tap("Enter", 45) // Continue, or New game
			s.walk()
			s.saveAndResume()
			s.must(recorder.Stop())

			replay := newQuickSession(t, c.replayed)
			s.must(save.Replay(&file, replay.g))
			s.want("hash", s.g.Hash(), replay.g.Hash())
		})
	}
}

func TestLosingTheFocusPauses(t *testing.T) {
	if testing.Short() {
		t.Skip("it plays thousands of ticks, which takes minutes under the race detector")
	}
	after := func(e input.FocusChanged, before func(*session), active ...string) func(*session) {
		return func(s *session) {
			before(s)
			post(s, e)
			s.wait(45)
			gametest.Active(s, s.g, active...)
		}
	}
	nothing := func(*session) {}
	runLevelCases(t, "desert", []levelCase{
		{"to another window", 5, 15, after(input.FocusChanged{}, nothing, "desert", "pause")},
		{"by being hidden", 5, 15, after(input.FocusChanged{Hidden: true}, nothing, "desert", "pause")},
		{"while paused", 5, 15, after(input.FocusChanged{}, func(s *session) { s.tap("pause", 1) }, "desert", "pause")},
		{"in the tick of the pause key", 5, 15, after(input.FocusChanged{}, func(s *session) { s.press("pause") }, "desert", "pause")},
		{"but gaining it does not", 5, 15, after(input.FocusChanged{Focused: true}, nothing, "desert")},
		{"in a doorway, and the crossing goes on afterwards", 110, 15, func(s *session) {
			s.inventory()[sunstone.Key] = 1
			after(input.FocusChanged{}, func(s *session) { s.tap("up", 5) }, "desert", "pause")(s)
			s.choose("Resume")
			s.wait(45)
			gametest.Active(s, s.g, "tomb")
		}},
	})
}

func TestThePauseKeyWaitsForTheAnswerToAQuestion(t *testing.T) {
	waits := func(ask func(*session)) func(*session) {
		return func(s *session) {
			s.walk()
			s.tap("P", 1)
			ask(s)
			s.tap("P", 2)
			gametest.Active(s, s.g, "desert", "pause")
			s.want("the focus", "No", s.focus())
			s.tap("Enter", 2)
			s.tap("P", 2)
			gametest.Active(s, s.g, "desert")
			s.tap("P", 2)
			s.want("the focus", "Resume", s.focus())
		}
	}
	runLevelCases(t, "desert", []levelCase{
		{"about quitting", 5, 15, waits(func(s *session) { s.choose("Quit to title") })},
		{"about closing", 5, 15, waits(func(s *session) { post(s, input.CloseRequested{}) })},
	})
}
