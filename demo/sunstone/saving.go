package sunstone

import (
	"errors"
	"fmt"
	"io/fs"
	"log"
	"slices"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/system"
)

// save and load run after the tick ends. Their outcome depends on the world outside the game,
// so it comes back as a posted event, which recordings capture. Neither fails the game.

func (s *services) save(c *system.Context) error {
	s.game.Do(func() {
		if !isLevel(s.game.ActiveScenes()[0]) { // the player left in the same tick, and there is no game to save
			return
		}
		progress := progressOf(c)
		before := *progress
		*progress = Progress{} // as the save should hold it
		if err := s.slot.Save(s.game); err != nil {
			*progress = before
			notifyError(c, "Could not save. The last save is kept.", err)
			return
		}
		s.ownsSlot = true
		s.postHost(c)
		playSound(c, "save")
		notify(c, "Saved.")
	})
	return nil
}

func (s *services) load(c *system.Context) error {
	s.game.Do(func() {
		switch err := s.slot.Load(s.game, save.Updated()); {
		case err == nil:
			if slices.Contains(s.game.ActiveScenes(), pause) { // it is, unless the player resumed in the tick of the save
				c.Fail(s.game.PopScene())
			}
			s.ownsSlot = true
			s.postHost(c)
			notify(c, "Loaded.")
		case errors.Is(err, fs.ErrNotExist):
			notify(c, "There is no saved game yet.")
		case errors.Is(err, save.ErrCorrupt):
			notifyError(c, "The saved game is damaged.", err)
		case errors.Is(err, save.ErrMismatch), errors.Is(err, save.ErrNewer):
			notifyError(c, "The save is from another version.", err)
		default:
			notifyError(c, "The saved game cannot be read.", err)
		}
	})
	return nil
}

// checkFirstRelease is the upgrade step for a save of the first release. That needs nothing but save.Updated, which adds
// the systems that are new. But Updated also accepts a save that has none of our scenes, so this makes sure that it is Sunstone's.
func checkFirstRelease(g *game.Game) error {
	if !slices.Contains(g.ActiveScenes(), pause) {
		return fmt.Errorf("%w: it was not made in the pause menu", save.ErrMismatch)
	}
	return nil
}

// addWidgets is the upgrade step for a save from before the menus were widgets. Restarting a scene spawns its menu.
func (s *services) addWidgets(g *game.Game) error {
	return errors.Join(s.addTouchControls(), g.RestartScene(title), g.RestartScene(pause), g.RestartScene(ending))
}

func notify(c *system.Context, line string) { c.Fail(eventbus.Post(c.Bus(), Notice{line})) }

// notifyError shows a notice, and logs the cause, which would not fit on the screen.
func notifyError(c *system.Context, line string, cause error) {
	log.Print(cause)
	notify(c, line)
}
