package save

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/event/named"
	"github.com/diorama/diorama/internal/gamestate"
	"github.com/diorama/diorama/system/input"
)

// Replay loads the start of a recording into a game that is set up like the
// recorded one, and runs its ticks with no clock and no Render. It does not run
// functions given to Do, since the recording holds what they did. Events that
// are posted from outside the game wait until the replay is over. It plays with the
// recorded key bindings and settings, and then puts back those that the game had.
// Nothing that it does reaches the player's stored settings.
//
// It stops with a [*Divergence] after the first tick that ends in another state,
// and with the game's error if the recorded game ended with one. A damaged or
// truncated recording is played up to the damage, and then gives an error.
func Replay(r io.Reader, g *game.Game, opts ...Option) error {
	o, err := optionsFor(g, opts)
	if err != nil {
		return err
	}
	p := &replayer{game: g, gameState: gamestate.Of(g.World()), options: o}
	if err := checkCanWatch(p.gameState, "replaying"); err != nil {
		return err
	}
	if p.format, err = readHeader(r, recordingFile); err != nil {
		return err
	}
	defer p.gameState.Settings.Detach()() // runs after the bindings are put back, so that is not stored either
	p.input = input.Of(g.World())
	defer p.input.SetBindings(p.input.Bindings()) //nolint:errcheck // restores the game's own key bindings, which are valid
	p.gameState.Watcher = p
	defer func() { p.gameState.Watcher = nil }()
	defer p.gameState.Bus.HoldInput()() // events from outside the game wait until the replay returns
	for {
		b, d, err := readBlock(r, &o.typeChanges)
		switch {
		case err != nil && p.started: // the recording of a game that failed may have no end, so report that failure too
			return errors.Join(p.game.Err(), p.withTick(err))
		case err != nil:
			return err
		case len(b.Steps) == 0, b.Game != nil, !p.started && b.Steps[0].Jump == nil:
			return binary.Corrupt("a block has no ticks, or the first has no state")
		}
		p.blockDecoder, p.eventDecoder = d, nil
		for i := range b.Steps {
			if done, err := p.play(&b.Steps[i]); done || err != nil {
				return err
			}
		}
	}
}

// ReplayFile is [Replay] from a path.
func ReplayFile(path string, g *game.Game, opts ...Option) error {
	return openAndRead("replaying", path, func(r io.Reader) error { return Replay(r, g, opts...) })
}

// replayer is the state of one call of [Replay]. It steps the game through the recorded ticks, and is the
// gamestate.Watcher that the game calls during each, which is how the recorded events take the place of live ones.
type replayer struct {
	game            *game.Game
	gameState       *gamestate.State
	options         *options
	input           *input.State
	format          int          // the version of the file format
	started         bool         // the recording's first state has been loaded
	recordedEvents  named.Posted // the posted events that the current tick is to deliver
	rebound         bool         // format 1 only: the last recorded hash included custom key bindings
	unexpectedEvent reflect.Type // of an event that a handler posted but the recording lacks, or nil

	// A recording is read a block at a time: a batch of up to 60 ticks, with their encoded values (block.go).
	blockDecoder *binary.Decoder // decodes the current block's values
	eventDecoder *binary.Decoder // blockDecoder with the game's types, as they were when it was made; nil until needed
}

// Before does nothing: play prepares each tick before it steps the game.
func (*replayer) Before() {}

// Delivering replaces the queue of posted events with the recorded one, just before the tick delivers it.
// The recorded events include those that handlers posted, so one that is missing there is a divergence.
func (p *replayer) Delivering() {
	if p.unexpectedEvent = nil; p.game.Err() == nil {
		p.unexpectedEvent = p.gameState.Bus.Posted().Missing(p.recordedEvents)
	}
	p.gameState.Bus.SetPosted(p.recordedEvents)
	if p.format == 1 {
		// Games of format 1 had none of the resources that the hash leaves out. With those zero, the built-in
		// systems act as they did when it was recorded: a smoothed camera glides to its first target.
		p.gameState.World.Resources().ZeroUnhashed()
	}
}

// After discards the functions that handlers have given to Do. The recording holds their effects.
func (p *replayer) After() { p.gameState.Calls.Take() }

// withTick adds to an error how far the replay had come.
func (p *replayer) withTick(err error) error {
	if !p.started {
		return err
	}
	return fmt.Errorf("after tick %d: %w", p.game.Engine().Tick(), err)
}

// reachedUntil reports whether the game has reached the tick given to [Until].
func (p *replayer) reachedUntil() bool {
	return p.options.until != nil && p.game.Engine().Tick() >= *p.options.until
}

// play runs one recorded tick, and checks its result. It reports whether the replay is over.
func (p *replayer) play(s *recordedTick) (done bool, err error) {
	if s.Jump != nil {
		// Handlers of the load may read the settings. They may write them too, so they are applied again below.
		if err := p.applySettings(s); err != nil {
			return true, p.withTick(err)
		}
		if err := gamestate.Import(p.gameState, s.Jump, p.blockDecoder, &p.options.migration); err != nil {
			return true, p.withTick(err)
		}
		p.gameState.Bus.SetPosted(named.Posted{}) // s.Events has the ones to deliver
		p.started = true
	}
	if p.reachedUntil() {
		return true, nil
	}
	if err := cmp.Or(p.applyBindings(s), p.applySettings(s)); err != nil {
		return true, p.withTick(err)
	}
	if p.recordedEvents, err = p.readEvents(s); err != nil {
		return true, p.withTick(err)
	}
	p.gameState.Calls.Take()
	// The final entry runs no tick. It queues the events that were waiting when the recording stopped.
	if s.End {
		p.Delivering()
		return true, errors.Join(p.game.Err(), p.checkDivergence(s))
	}
	// If the recorded tick failed too, the error is expected, and the replay goes on: a later entry may load another state.
	if err := p.game.Step(1); err != nil && (!s.Failed || p.reachedUntil()) {
		return true, err
	}
	return p.reachedUntil(), p.checkDivergence(s)
}

// applyBindings puts in force the key bindings that a recorded tick carries, if any.
func (p *replayer) applyBindings(s *recordedTick) error {
	var bindings []input.Bindings
	var err error
	switch {
	case p.format == 1 && s.Jump != nil:
		bindings, err = p.format1Bindings(s.Jump)
	case s.Bindings == nil:
		return nil
	case s.Bindings.Count != 1:
		return binary.Corrupt("a tick has %d tables of bindings", s.Bindings.Count)
	default:
		bindings, err = binary.Read[input.Bindings](p.blockDecoder, *s.Bindings)
	}
	if err != nil {
		return err
	}
	if err := p.input.SetBindings(bindings[0]); err != nil {
		return binary.Corrupt("its key bindings: %w", err)
	}
	return nil
}

// applySettings puts in force the settings that a recorded tick carries, if any.
func (p *replayer) applySettings(s *recordedTick) error {
	if s.Settings == nil {
		return nil
	}
	var values gamestate.SettingValues
	if err := json.Unmarshal(s.Settings, &values); err != nil {
		return binary.Corrupt("its settings: %w", err)
	}
	p.gameState.Settings.Replace(values)
	return nil
}

// readEvents decodes the events of a recorded tick. A game learns an event type when it first uses it, maybe mid-replay.
// So if the cached decoder fails, readEvents tries again with one that knows the game's current types.
func (p *replayer) readEvents(s *recordedTick) (events named.Posted, err error) {
	if len(s.Events) == 0 {
		return events, nil
	}
	if p.eventDecoder != nil {
		if events, err = named.Import(s.Events, p.eventDecoder, s.Inputs...); err == nil {
			return events, nil
		}
	}
	p.eventDecoder = gamestate.Decoder(p.gameState, p.blockDecoder, false)
	return named.Import(s.Events, p.eventDecoder, s.Inputs...)
}

// checkDivergence returns a [*Divergence] unless the game is in the state that was recorded after the tick.
func (p *replayer) checkDivergence(s *recordedTick) error {
	if p.options.unchecked {
		return nil
	}
	d := &Divergence{Tick: p.game.Engine().Tick()}
	switch {
	case s.Failed && p.game.Err() == nil:
		d.Differences = []Difference{{Of: "the game", Field: "failure", A: "present", B: binary.Absent}}
	case p.unexpectedEvent != nil:
		d.Differences = []Difference{{Of: "posted event", Type: p.unexpectedEvent.String(), A: binary.Absent, B: "present"}}
	case p.format == 1 && p.matchesFormat1Hash(s.Digest), p.format > 1 && p.gameState.Digest() == s.Digest:
		return nil
	}
	if s.After == nil {
		return d
	}
	now, err := stateOf(p.game)
	if err == nil {
		s.After.Posted, now.Posted = nil, nil // other goroutines may post at any time, so the queues are not compared
		var found []Difference
		found, err = compare(savedState{s.After, p.blockDecoder.ForGameTypes(nil, true)}, now)
		d.Differences = append(d.Differences, found...)
	}
	return errors.Join(d, err)
}
