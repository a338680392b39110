package gamestate

import (
	"fmt"
	"testing"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/internal/codec/manifest"
	"github.com/diorama/diorama/internal/event/named"
	"github.com/diorama/diorama/internal/schedule"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
)

func TestAMigrationRenamesAndDropsOnlyTheScenesOfOlderSaves(t *testing.T) {
	type renames = map[string]string
	for _, c := range []struct {
		name        string
		saved, game []string
		renames     renames
		want        string // the renamed scenes, and then the dropped ones
	}{
		{"a rename", []string{"a"}, []string{"b"}, renames{"a": "b"}, "[{a b}] []"},
		{"a save that has the new name", []string{"b"}, []string{"b"}, renames{"a": "b"}, "[] []"},
		{"a chain of renames", []string{"a"}, []string{"c"}, renames{"a": "b", "b": "c"}, "[{a c}] []"},
		{"an old name that the game has reused", []string{"a"}, []string{"a", "b"}, renames{"a": "b"}, "[{a b}] []"},
		{"a save that has both names", []string{"a", "b"}, []string{"a", "b"}, renames{"a": "b"}, "[] []"},
		{"a rename that frees a name", []string{"a", "b"}, []string{"b", "c"}, renames{"a": "b", "b": "c"}, "[{a b} {b c}] []"},
		{"a drop", []string{"a", "b"}, []string{"b"}, renames{"a": ""}, "[] [a]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := schedule.New((*named.Bus)(eventbus.New()), 1, 60)
			for _, name := range c.game {
				must.OK(t, (*scene.Stage)(&r.Scenes).AddScene(scene.New(name)))
			}
			var file manifest.Game
			for _, name := range c.saved {
				file.Stage.Scenes = append(file.Stage.Scenes, manifest.Scene{Name: name})
			}
			m := Migration{Scenes: c.renames}
			if got := fmt.Sprint(m.apply(&file, r.Definitions.ForSave(0), r.Global)); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}
