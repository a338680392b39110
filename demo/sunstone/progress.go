package sunstone

import (
	"errors"
	"io/fs"
	"runtime"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/platform"
)

// Host is what the menus need to know about the machine. It is posted as an event, which recordings capture,
// so a replay sees the recorded machine and not its own. The latest one is kept as a resource.
type Host struct {
	HasSave bool // the slot is not empty, though what it holds may be damaged
	OwnSave bool // the game in progress was loaded from the slot, or has been saved in it
	CanQuit bool // false in a browser, where there is nothing to quit to
}

// Progress is the resource that says whether leaving the game would lose anything.
type Progress struct {
	Unsaved bool // the player has acted since the game was started, saved or loaded
	Closing bool // the player has asked to close the window, and has yet to answer the question about that
}

func hostOf(c *system.Context) *Host         { return entity.Resource[Host](c.World()) }
func progressOf(c *system.Context) *Progress { return entity.Resource[Progress](c.World()) }

func hasSave(c *system.Context) bool            { return hostOf(c).HasSave }
func saveIsAnotherGames(c *system.Context) bool { return hasSave(c) && !hostOf(c).OwnSave }
func unsaved(c *system.Context) bool            { return progressOf(c).Unsaved }
func closing(c *system.Context) bool            { return progressOf(c).Closing }
func stayOpen(c *system.Context) error          { progressOf(c).Closing = false; return nil }

// guardingProgress keeps [Host] and [Progress] up to date, and has the window or page ask before it closes on unsaved progress.
func (s *services) guardingProgress() system.System {
	return system.New("progress", func(c *system.Context) error {
		host, progress, window := hostOf(c), progressOf(c), platform.WindowOf(c.World())
		checkHost := func() { s.game.Do(func() { s.postHost(c) }) }
		system.On(c, func(e Host) { *host = e })
		system.On(c, func(input.FocusChanged) { checkHost() }) // another tab may have saved meanwhile
		system.On(c, func(e scene.Activated) {
			if checkHost(); e.Scene == title || e.Scene == ending {
				*progress = Progress{}
			}
		})
		system.On(c, func(Collected) { progress.Unsaved = true })
		system.On(c, func(input.CloseRequested) {
			if progress.Closing = progress.Unsaved; !progress.Closing {
				s.game.Stop()
			}
		})
		system.On(c, func(system.Computation) { window.Unsaved = progress.Unsaved }, system.In(system.React))
		return nil
	})
}

// notingProgress marks the game as unsaved once the player acts in a level. Until then, the save would play out the same.
func notingProgress() system.System {
	actions := []string{"left", "right", "up", "down", "jump", "fire", "drink"}
	return system.New("note progress", func(c *system.Context) error {
		in, progress := playerInput(c), progressOf(c)
		acts := func(action string) bool { return in.Value(action) != 0 || in.Pressed(action) }
		system.On(c, func(system.Computation) { progress.Unsaved = progress.Unsaved || slices.ContainsFunc(actions, acts) })
		return nil
	})
}

// postHost looks at the slot, and posts a [Host]. Call it through the game's Do, which a replay does not run.
func (s *services) postHost(c *system.Context) {
	empty := errors.Is(s.slot.Load(game.New()), fs.ErrNotExist) // loading into a scratch game changes nothing
	c.Fail(eventbus.Post(c.Bus(), Host{HasSave: !empty, OwnSave: s.ownsSlot, CanQuit: runtime.GOOS != "js"}))
}
