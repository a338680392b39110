package settings

import (
	"fmt"
	"maps"
	"slices"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/gamestate"
	"github.com/diorama/diorama/internal/schedule"
	"github.com/diorama/diorama/system/sound"
)

// masterVolume is the master volume's name in the setting "volumes". The other names are groups.
const masterVolume = "master"

// KeepVolumes is the option that applies the player's master volume and those of some groups now, and stores them
// whenever a sound.SetVolume changes one. An event with a Fade is taken for an effect of the game's, and is not stored.
//
// The volumes at this point of the set-up are the defaults. A replay has the volumes of its recording, and then puts
// the player's back, so a slider may read them from the sound.Mixer during a tick.
func KeepVolumes(groups ...string) game.Option {
	return game.Setup(func(g *game.Game) error {
		if slices.Contains(groups, masterVolume) {
			return fmt.Errorf("settings: %w: a group cannot be named %q, and the master volume is always kept", game.ErrArgument, masterVolume)
		}
		w, key := g.World(), NewKey("volumes", map[string]float32{})
		mixer, s := sound.MixerOf(w), settingsOf(w)
		type volume struct {
			name, group  string
			defaultValue float32
		}
		kept := []volume{{masterVolume, "", mixer.Volume("")}}
		for _, group := range groups {
			if group != "" { // the empty group is the master volume, which is listed already
				kept = append(kept, volume{group, group, mixer.Volume(group)})
			}
		}

		apply := func() {
			stored := key.Get(w)
			for _, v := range kept {
				_ = mixer.SetVolume(v.group, v.defaultValue) // the mixer has had this volume before
				if value, ok := stored[v.name]; ok {
					if err := mixer.SetVolume(v.group, value); err != nil {
						key.reportBadValue(s, fmt.Errorf("%s: %w", v.name, err))
					}
				}
			}
		}
		apply()
		s.Replaced = append(s.Replaced, apply)

		store := func(e sound.SetVolume) {
			i := slices.IndexFunc(kept, func(v volume) bool { return v.group == e.Group })
			// The mixer is asked whether the volume is valid. If not, the sound system fails the game.
			if i < 0 || e.Name != "" || e.Fade != 0 || mixer.SetVolume(e.Group, e.Volume) != nil {
				return
			}
			stored := map[string]float32{}
			maps.Copy(stored, key.Get(w))
			stored[kept[i].name] = e.Volume
			key.setOrReport(w, stored)
		}
		eventbus.Subscribe(g.EventBus(), store)
		gamestate.Of(w).WithLocal(func(local *schedule.Runtime) { eventbus.Subscribe((*eventbus.Bus)(local.Bus), store) })
		return nil
	})
}
