package script_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game/gametest"
	"github.com/diorama/diorama/game/script"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
)

func TestAScriptAimsAnEventByAnEntitysName(t *testing.T) {
	type (
		Life  struct{ Points int }
		Sting struct {
			Target entity.ID
			Points int
		}
	)
	stings := system.New("stings", func(c *system.Context) error {
		system.OnEntity(c, func(e Sting, l *Life) { l.Points -= e.Points })
		return nil
	})
	folder := t.TempDir()
	must.OK(t, os.WriteFile(filepath.Join(folder, "sting.yaml"), []byte(`
scenes: [{id: hive, systems: [stings]}]
entities:
  - {name: bear, scene: hive, components: {Life: {points: 9}}}
  - {name: cub, scene: hive, components: {Life: {points: 9}}}
steps:
  - activate: hive
  - publish: {event: Sting, value: {target: bear, points: 2}}
  - tick: 1
  - expect: {entity: bear, components: {Life: {points: 7}}}
  - expect: {entity: cub, components: {Life: {points: 9}}}
  - expect: {event: Sting, count: 1}
`), 0o600))
	gametest.RunScripts(t, folder, script.Component[Life]("Life"), script.Event[Sting]("Sting"), script.System(func() system.System { return stings }))
}
