package sunstone

import (
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/sound"
)

func soundFile(name string) string { return "sounds/" + name + ".wav" }

func play(c *system.Context, name string) { system.Emit(c, sound.Play{File: soundFile(name)}) }

// music loops the tune of the scene that is showing. What is playing is no part of a
// save or a snapshot, so it asks again after each restore, which leaves the right tune alone.
func music() system.System {
	tunes := map[string]string{title: "title", desert: "desert", tomb: "tomb", ending: "title"}
	return system.New("music", func(c *system.Context) error {
		follow := func() {
			for _, id := range scene.StageOf(c).ActiveScenes() {
				if tune, found := tunes[id]; found {
					eventbus.Publish(c.Bus(), sound.Play{File: soundFile(tune), Name: "music", Volume: optional.Of(0.35), Loop: true, Timeless: true})
				}
			}
		}
		system.On(c, func(scene.Activated) { follow() })
		system.On(c, func(system.Restored) { follow() })
		return nil
	})
}
