package script_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/diorama/diorama/game/script"
)

// slotScript has STORE and RESTORE in place of a pair of steps, such as save and load.
const slotScript = `
tick_rate: 10
scenes: [{id: sea, systems: [motion]}]
entities:
  - {name: ship, scene: sea, components: {Transform2d: {}, Velocity: {linear: [10, 0]}}}
steps:
  - activate: sea
  - tick: 5
  - STORE: harbour
  - restart: sea
  - spawn: {name: raft, components: {Transform2d: {}}}
  - tick: 2
  - STORE: 2
  - RESTORE: harbour
  - expect: {entity: ship, position: [5, 0]}
  - expect: {entity: raft, alive: false}
  - tick: 1
  - expect: {entity: ship, position: [6, 0]}
  - RESTORE: 2
  - expect: {entity: ship, position: [2, 0]}
  - expect: {entity: raft, alive: true}
  - {RESTORE: nowhere, fails: true}
  - tick: 3
`

func TestScriptsGoBackToSlots(t *testing.T) {
	for store, restore := range map[string]string{"save": "load", "snapshot": "rewind"} {
		t.Run(store, func(t *testing.T) {
			text := strings.NewReplacer("STORE", store, "RESTORE", restore).Replace(slotScript)
			var recording bytes.Buffer
			played, err := script.Play("voyage", strings.NewReader(text), script.Audit(), script.Record(&recording))
			if err != nil || played.Met != 6 {
				t.Fatalf("%d expectations were met: %v", played.Met, err)
			}
			replayed, err := script.Play("voyage", strings.NewReader(text), script.Replay(&recording))
			if err != nil || replayed.Hash != played.Game.Hash() || replayed.Hash != played.Hash {
				t.Errorf("the replay ended with %x, want %x: %v", replayed.Hash, played.Hash, err)
			}
		})
	}
}

func TestAReplayKnowsTheComponentsThatOnlyStepsMake(t *testing.T) {
	const text = `steps: [tick: 1, spawn: {components: {Frozen: {}, Camera2d: {}}}, tick: 1]`
	var recording bytes.Buffer
	played, err := play(text, script.Record(&recording))
	if err != nil {
		t.Fatal(err)
	}
	if replayed, err := play(text, script.Replay(&recording)); err != nil || replayed.Hash != played.Hash {
		t.Errorf("the replay ended with %x, want %x: %v", replayed.Hash, played.Hash, err)
	}
}

func TestABadSlotIsRefusedBeforePlay(t *testing.T) {
	for steps, want := range map[string]string{
		"[{save: quick}, {load: quack}]":   `"quick"`,
		"[{save: quick}, {rewind: quick}]": "snapshot slot",
		"[save]":                           "name of a slot",
		"[{rewind: [a]}]":                  "name of a slot",
	} {
		if result, err := script.Play("bad", strings.NewReader("steps: "+steps)); err == nil || !strings.Contains(err.Error(), want) || result.Game != nil {
			t.Errorf("%s: got %v, want an error with %s", steps, err, want)
		}
	}
}
