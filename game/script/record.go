package script

import (
	"errors"
	"io"
	"maps"
	"reflect"
	"slices"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/system"
)

// Record writes a recording of the script's game to w, from its first step to its last.
func Record(w io.Writer, opts ...save.Option) Option {
	return recordingOption(func(p *player) (Result, error) {
		recorder, err := save.Record(w, p.game, opts...)
		if err != nil {
			return Result{}, err
		}
		result, err := p.playSteps()
		return result, errors.Join(err, recorder.Stop())
	})
}

// Replay has the script only set its game up, and plays a recording in place of its steps.
func Replay(r io.Reader, opts ...save.Option) Option {
	return recordingOption(func(p *player) (Result, error) {
		if err := p.addNamedTypes(); err != nil {
			return Result{}, err
		}
		defer eventbus.Subscribe(p.game.EventBus(), func(system.Restored) { p.entities.refresh() }).Cancel()
		return Result{Game: p.game}, save.Replay(r, p.game, opts...)
	})
}

func recordingOption(recordOrReplay func(*player) (Result, error)) Option {
	return func(o *options) {
		if o.recordOrReplay != nil {
			o.refuse("Record and Replay can be given only once, and not together")
		}
		o.recordOrReplay = recordOrReplay
	}
}

// playWithRecording plays the script through its [Record] or [Replay] option, or plainly if it has neither.
func (p *player) playWithRecording() (Result, error) {
	if p.recordOrReplay == nil {
		return p.playSteps()
	}
	result, err := p.recordOrReplay(p)
	result.Hash = p.game.Hash()
	return result, err
}

// addNamedTypes gives the game every component and resource that a step could name.
// A replay skips the steps, so the game would otherwise not know those types when the recording holds them.
func (p *player) addNamedTypes() error {
	var values []any
	for _, types := range []map[string]reflect.Type{p.catalog.Components(), p.resources} {
		for _, name := range slices.Sorted(maps.Keys(types)) {
			values = append(values, reflect.Zero(types[name]).Interface())
		}
	}
	return p.game.AddTypes(values...)
}
