package sunstone

import (
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/sound"
)

func soundFile(name string) string { return "sounds/" + name + ".wav" }

func playSound(c *system.Context, name string) { system.Emit(c, sound.Play{File: soundFile(name)}) }

// music loops the tune of the active scene. Playing sounds are not part of a save or a snapshot,
// so the tune is requested again after each restore. Requesting the one that is playing does not restart it.
func music() system.System {
	tunes := map[string]string{title: "title", desert: "desert", tomb: "tomb", ending: "title"}
	return system.New("music", func(c *system.Context) error {
		playTune := func() {
			for _, id := range scene.StageOf(c).ActiveScenes() {
				if tune, found := tunes[id]; found {
					eventbus.Publish(c.Bus(), sound.Play{File: soundFile(tune), Name: "music", Volume: optional.Of(0.35), Loop: true, Timeless: true})
				}
			}
		}
		system.On(c, func(scene.Activated) { playTune() })
		system.On(c, func(system.Restored) { playTune() })
		return nil
	})
}
