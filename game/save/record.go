package save

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/manifest"
	"github.com/diorama/diorama/internal/event/named"
	"github.com/diorama/diorama/internal/gamestate"
	"github.com/diorama/diorama/system/input"
)

// recordedTick is one tick of a recording, or the mark of its end. docs/format.md calls it a step.
// Its values are stored apart from it, as columns (encoded lists of values of one type), and a ColumnRef locates each.
// A manifest.Game is the table of contents of a whole game state, and holds more ColumnRefs.
type recordedTick struct {
	Jump     *manifest.Game     `cbor:"jump,omitempty"`     // a whole state to load before the tick: at the start, and after a change between ticks
	Bindings *binary.ColumnRef  `cbor:"bindings,omitempty"` // the key bindings: with each Jump, and after a change between ticks
	Settings []byte             `cbor:"settings,omitempty"` // the stored settings, as a JSON object: likewise, in a game that has any
	Events   []binary.ColumnRef `cbor:"events,omitempty"`   // the posted events that the tick delivered, or that wait at the end
	Inputs   []int              `cbor:"inputs,omitempty"`   // with End, the indexes in Events of those posted from outside the game
	Digest   uint64             `cbor:"hash"`               // the hash of the state after the tick, without its posted events
	After    *manifest.Game     `cbor:"after,omitempty"`    // the whole state after the tick, if the recording is Detailed
	Failed   bool               `cbor:"failed,omitempty"`   // an error had stopped the game by the end of the tick
	End      bool               `cbor:"end,omitempty"`      // this is the last entry, and runs no tick
}

// A recording is written in blocks: batches of ticks that are compressed together (block.go).
// A block is written once it has this many ticks, bytes of encoded values, or columns.
const (
	maxBlockTicks   = 60
	maxBlockBytes   = 1 << 20
	maxBlockColumns = 1 << 14
)

// Recorder is a recording in progress, started by [Record]. Use it only on the game's goroutine.
type Recorder struct {
	game      *game.Game
	gameState *gamestate.State
	options   *options
	out       io.Writer
	err       error // the first error, which ends the recording

	// The block that is being filled.
	encoder       binary.Encoder
	ticks         []recordedTick
	columns       int          // an estimate of the block's columns, which bounds the size of its table of contents
	settingsBytes int          // the size of the settings in its ticks
	current       recordedTick // the tick in progress

	// What a replay will have reached after the last recorded tick. If the game differs from
	// that before the next tick, something has changed it from outside, and the change is recorded.
	digest   uint64 // the game's hash, without its posted events
	failed   bool   // whether an error has stopped the game
	bindings input.Bindings
	settings uint64 // their revision

	match matchTicks
}

// Record starts, between ticks, to write the game's state to w, and then the
// posted events and the hash of each tick. A change made between ticks, as by
// Do, a load or a restore, is recorded as the whole new state. The key bindings
// and all the values of package settings are recorded too, at the start and whenever they change between ticks.
//
// In an online match, or if one starts later, it records only the confirmed ticks, each once. [Detailed] is then an error.
//
// It writes every 60 ticks and when the game fails, so a crash loses little.
// A later error ends the recording but not the game, and comes from [Recorder.Stop].
func Record(w io.Writer, g *game.Game, opts ...Option) (*Recorder, error) {
	o, err := optionsFor(g, opts)
	if err != nil {
		return nil, err
	}
	r := &Recorder{game: g, gameState: gamestate.Of(g.World()), options: o, out: w}
	if err := checkCanWatch(r.gameState, "recording"); err != nil {
		return nil, err
	}
	// The match may have no confirmed state yet, and a recording must start with one state or another.
	r.current.Jump, r.digest = r.exportState(), r.gameState.Digest()
	if p := r.predictor(); p != nil && o.detailed {
		return nil, errDetailedMatch
	} else if p != nil {
		p.AtConfirmed(recording{r}.Restart)
	}
	if r.err == nil {
		_, r.err = w.Write(header(recordingFile))
	}
	if r.err != nil {
		return nil, r.err
	}
	r.gameState.Watcher, r.gameState.Bus.OnDeliver = recording{r}, r.recordEvents
	return r, nil
}

// checkCanWatch returns an error unless a recording or a replay can start: between ticks, and with no other under way.
func checkCanWatch(gameState *gamestate.State, doing string) error {
	if gameState.Watcher != nil {
		return fmt.Errorf("%s: %w: it is being recorded or replayed", doing, game.ErrBusy)
	}
	return gameState.CheckIdle(doing)
}

// Stop ends the recording, between ticks, and returns its first error. It does
// not close the writer. A second call does nothing more.
func (r *Recorder) Stop() error {
	if err := r.gameState.CheckIdle("ending a recording"); err != nil || r.gameState.Watcher != (recording{r}) {
		return cmp.Or(err, r.err)
	}
	// The final entry runs no tick. It holds any change since the last tick, and the events that are still queued.
	waiting := r.gameState.Bus.Waiting()
	if len(r.match.ticks) > 0 { // the recording of a match ends at its last confirmed tick
		waiting = r.match.ticks[0].waiting
		r.recordControls()
	} else {
		r.recordChanges()
	}
	r.encodeEvents(waiting)
	r.current.Inputs, r.current.Digest, r.current.End = waiting.Inputs(), r.digest, true
	r.finishTick(true)
	r.gameState.Watcher, r.gameState.Bus.OnDeliver = nil, nil
	return r.err
}

// recording is a Recorder as the gamestate.Watcher that the game calls around each tick.
// It is a type of its own to keep those methods out of Recorder's public API.
type recording struct{ *Recorder }

// Before prepares the entry of the tick that is about to run.
func (r recording) Before() {
	if r.err == nil && r.predictor() != nil {
		r.beforeMatchTick()
	} else {
		r.match = matchTicks{}
		r.recordChanges()
	}
}

// recordChanges records any change that was made to the game, its key bindings or its settings since the last tick.
func (r *Recorder) recordChanges() {
	if r.err != nil {
		return
	}
	r.current.Events = nil // events that were delivered between ticks show only in their effect on the state
	// A load or a restore can clear a failure and leave the hash the same, and the replay must clear it too.
	if digest := r.gameState.Digest(); digest != r.digest || r.failed && r.game.Err() == nil {
		r.current.Jump, r.digest = r.exportState(), digest
	}
	r.recordControls()
}

// recordControls records the key bindings and the settings, if they have changed or the tick starts from a whole state.
func (r *Recorder) recordControls() {
	if now := input.Of(r.game.World()).Bindings(); r.current.Jump != nil || !sameBindings(now, r.bindings) {
		values, err := binary.Write(&r.encoder, []input.Bindings{now})
		r.current.Bindings = &values
		r.fail(err)
	}
	if s := &r.gameState.Settings; s.Revision != r.settings || r.current.Jump != nil && s.Revision != 0 {
		var err error
		r.current.Settings, err = json.Marshal(s.Values)
		r.settingsBytes += len(r.current.Settings)
		r.fail(err)
	}
}

func sameBindings(a, b input.Bindings) bool {
	return a.DeadZone == b.DeadZone && slices.Equal(a.Actions, b.Actions) && slices.Equal(a.Axes, b.Axes)
}

// Delivering does nothing. Events can still be posted after this call, so the
// recorder takes them from the bus's OnDeliver callback, recordEvents, instead.
func (recording) Delivering() {}

// After records the hash that the tick ended with, and completes its entry.
func (r recording) After() {
	switch {
	case r.err != nil:
	case len(r.match.ticks) > 0:
		r.afterMatchTick()
	default:
		r.endTick(r.gameState.Digest(), r.game.Err() != nil)
	}
}

// endTick completes the current entry with how its tick ended.
func (r *Recorder) endTick(digest uint64, failed bool) {
	r.digest, r.failed = digest, failed
	r.current.Digest, r.current.Failed = r.digest, r.failed
	r.bindings = input.Of(r.game.World()).Bindings() // a change that a handler made needs no record: the replay runs that handler too
	r.settings = r.gameState.Settings.Revision
	if r.options.detailed {
		r.current.After = r.countColumns(gamestate.Export(r.gameState, &r.encoder))
	}
	r.finishTick(r.failed)
}

// exportState encodes the whole game into the current block.
func (r *Recorder) exportState() *manifest.Game {
	return r.countColumns(gamestate.Save(r.gameState, &r.encoder, r.options.skipLateSubscriptions))
}

// countColumns adds an estimate of an exported state's columns to r.columns, and returns the state.
// It takes the two results of the export, and ends the recording if err is not nil.
func (r *Recorder) countColumns(state *manifest.Game, err error) *manifest.Game {
	if r.fail(err); err == nil {
		r.columns += len(state.World.Groups) + len(state.Stage.Scenes) + len(state.Posted)
	}
	return state
}

// recordEvents takes the posted events that the current tick delivers. The bus calls it.
func (r *Recorder) recordEvents(events named.Posted) {
	if len(r.match.ticks) > 0 {
		r.match.delivered = events
	} else {
		r.encodeEvents(events)
	}
}

// encodeEvents puts events in the current entry.
func (r *Recorder) encodeEvents(events named.Posted) {
	if r.err == nil {
		columns, err := named.Export(events, &r.encoder)
		r.current.Events, r.columns = columns, r.columns+len(columns)
		r.fail(err)
	}
}

// fail ends the recording if err is not nil, after writing the ticks that are complete.
func (r *Recorder) fail(err error) {
	if err != nil {
		r.flush()
		r.err = fmt.Errorf("recording tick %d: %w", r.game.Engine().Tick(), err)
	}
}

// finishTick adds the current tick to the block, and writes the block if it is full or flush is set.
func (r *Recorder) finishTick(flush bool) {
	r.ticks, r.current = append(r.ticks, r.current), recordedTick{}
	if flush || len(r.ticks) == maxBlockTicks || len(r.encoder.Data)+r.settingsBytes >= maxBlockBytes || r.columns >= maxBlockColumns {
		r.flush()
	}
}

// flush writes the complete ticks as a block, and starts an empty one.
func (r *Recorder) flush() {
	if r.err != nil || len(r.ticks) == 0 {
		return
	}
	packed, err := appendBlock(nil, &blockManifest{Note: r.options.note, Steps: r.ticks}, &r.encoder)
	if err == nil {
		_, err = r.out.Write(packed)
	}
	clear(r.ticks)
	r.options.note = "" // only the first block carries the note
	r.ticks, r.columns, r.settingsBytes, r.encoder = r.ticks[:0], 0, 0, binary.Encoder{}
	r.fail(err)
}
