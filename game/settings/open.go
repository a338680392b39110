package settings

import (
	"errors"
	"fmt"
	"log"
	"maps"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/internal/userdata"
	"github.com/diorama/diorama/internal/base/option"
	"github.com/diorama/diorama/internal/gamestate"
)

// ErrDamaged is in the report of a file that is not JSON, or that has a value which its key cannot take.
var ErrDamaged = errors.New("the settings are damaged")

type config struct{ onError func(error) }

// Option configures [Open].
type Option func(*config)

// OnError has report called with each fault of the file, none of which stops the game. The default logs them.
// It is called between ticks, as by the game's Do. Of a run of failed writes, only the first is reported.
func OnError(report func(error)) Option { return func(c *config) { c.onError = report } }

// Open is the option that reads a game's settings, and stores them from then on: in the file settings.json,
// beside the saves of save.UserSlot, or in a browser in the site's localStorage.
//
// Put it before the options that use settings. It fails the set-up with game.ErrArgument if settings have
// been used already, or if the name is not one that save.UserSlot takes. A fault of the file goes to [OnError].
func Open(gameName string, opts ...Option) game.Option {
	return game.Setup(func(g *game.Game) error {
		if err := userdata.CheckName(gameName); err != nil {
			return fmt.Errorf("settings: %w", err)
		}
		s := &gamestate.Of(g.World()).Settings
		if s.Revision != 0 || entity.Transient[decodedValues](g.World()).byName != nil {
			return fmt.Errorf("settings: %w: Open must come once, and before any setting is used", game.ErrArgument)
		}
		onError := option.Apply(config{}, opts).onError
		if onError == nil {
			onError = func(err error) { log.Print(err) }
		}
		f := &file{
			File: userdata.Text(gameName, "settings", ".json"), gameName: gameName, values: gamestate.SettingValues{},
			report: func(err error) { g.Do(func() { onError(err) }) },
		}
		w := &writer{file: f, pending: gamestate.SettingValues{}, unsaved: gamestate.SettingValues{}}
		if w.opened, f.unreadable = f.load(); f.unreadable != nil {
			w.failing = true
			f.report(fmt.Errorf("settings are not being read or stored: %w", f.unreadable))
		}
		s.Store = w
		s.Replace(maps.Clone(f.values))
		return nil
	})
}

// Flush waits until all that has been set is on the disk, and returns the error if it is not. window.Run and
// the game's Start do so as they return, so only a program with a loop of its own needs it, before it exits.
func Flush(w *entity.World) error { return settingsOf(w).Flush() }
