package save

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/bridge"
	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/codec/manifest"
	"github.com/diorama/diorama/internal/event/named"
	"github.com/diorama/diorama/system/input"
)

// step is a tick of a recording, or its end.
type step struct {
	Jump     *manifest.Game  `cbor:"jump,omitempty"`     // the state before, if the step before did not leave it so
	Bindings *binary.Values  `cbor:"bindings,omitempty"` // likewise, and always with Jump
	Events   []binary.Values `cbor:"events,omitempty"`   // that the tick delivered, or that wait at the end
	Inputs   []int           `cbor:"inputs,omitempty"`   // at the end, the indexes of the events that came from outside
	Digest   uint64          `cbor:"hash"`
	After    *manifest.Game  `cbor:"after,omitempty"`
	Failed   bool            `cbor:"failed,omitempty"`
	End      bool            `cbor:"end,omitempty"`
}

// A block of a recording is written once it has this many steps, bytes of data, or columns.
const (
	blockSteps   = 60
	blockBytes   = 1 << 20
	blockColumns = 1 << 14
)

// Recorder writes what happens to a game. It belongs to the game's goroutine.
type Recorder struct {
	game    *game.Game
	link    *bridge.Link
	options *options
	out     io.Writer
	err     error // the first, which ends the recording

	encoder  binary.Encoder
	steps    []step
	columns  int
	current  step
	digest   uint64 // of the state that the recording has reached
	failed   bool
	bindings input.Bindings // that the recording has reached
}

// Record starts, between ticks, to write the game's state to w, and then the
// posted events and the hash of each tick. A change made between ticks, as by
// Do, a load or a restore, is recorded as the whole new state. The key bindings
// are recorded too, at the start and whenever they change between ticks.
//
// It writes every 60 ticks and when the game fails, so a crash loses little.
// A later error ends the recording but not the game, and comes from [Recorder.Stop].
func Record(w io.Writer, g *game.Game, opts ...Option) (*Recorder, error) {
	o, err := optionsFor(g, opts)
	if err != nil {
		return nil, err
	}
	r := &Recorder{game: g, link: bridge.Of(g.World()), options: o, out: w}
	if err := watchable(r.link, "recording"); err != nil {
		return nil, err
	}
	if r.current.Jump = r.state(); r.err == nil {
		_, r.err = w.Write(header(aRecording))
	}
	if r.err != nil {
		return nil, r.err
	}
	r.digest = r.link.Digest()
	r.link.Watcher, r.link.Bus.OnDeliver = (*recording)(r), r.noteEvents
	return r, nil
}

// watchable returns an error unless a recording or a replay can start now.
func watchable(link *bridge.Link, doing string) error {
	if link.Watcher != nil {
		return fmt.Errorf("%s: %w: it is being recorded or replayed", doing, game.ErrBusy)
	}
	return link.Idle(doing)
}

// Stop ends the recording, between ticks, and returns its first error. It does
// not close the writer. A second call does nothing more.
func (r *Recorder) Stop() error {
	if err := r.link.Idle("ending a recording"); err != nil || r.link.Watcher != (*recording)(r) {
		return cmp.Or(err, r.err)
	}
	(*recording)(r).Before()
	waiting := r.link.Bus.Waiting()
	r.noteEvents(waiting)
	r.current.Inputs, r.current.Digest, r.current.End = waiting.Inputs(), r.digest, true
	r.finishStep(true)
	r.link.Watcher, r.link.Bus.OnDeliver = nil, nil
	return r.err
}

// recording is a recorder as a bridge.Watcher.
type recording Recorder

func (w *recording) Before() {
	r := (*Recorder)(w)
	if r.err != nil {
		return
	}
	r.current.Events = nil // a delivery between ticks shows in the state
	if digest := r.link.Digest(); digest != r.digest || r.failed && r.game.Err() == nil {
		r.current.Jump, r.digest = r.state(), digest
	}
	if now := input.Of(r.game.World()).Bindings(); r.current.Jump != nil || !sameBindings(now, r.bindings) {
		values, err := binary.Write(&r.encoder, []input.Bindings{now})
		r.current.Bindings = &values
		r.fail(err)
	}
}

func sameBindings(a, b input.Bindings) bool {
	return a.DeadZone == b.DeadZone && slices.Equal(a.Actions, b.Actions) && slices.Equal(a.Axes, b.Axes)
}

// Delivering leaves it to the bus to say which events are delivered, since more may yet be posted.
func (*recording) Delivering() {}

func (w *recording) After() {
	r := (*Recorder)(w)
	if r.err != nil {
		return
	}
	r.digest, r.failed = r.link.Digest(), r.game.Err() != nil
	r.current.Digest, r.current.Failed = r.digest, r.failed
	r.bindings = input.Of(r.game.World()).Bindings() // what a handler has changed, it will change in the replay
	if r.options.detailed {
		r.current.After = r.keep(r.link.Export(&r.encoder))
	}
	r.finishStep(r.failed)
}

func (r *Recorder) state() *manifest.Game { return r.keep(r.link.Save(&r.encoder, r.options.skipLate)) }

// keep takes the result of an export, and counts its columns towards the size of the block.
func (r *Recorder) keep(state *manifest.Game, err error) *manifest.Game {
	if r.fail(err); err == nil {
		r.columns += len(state.World.Groups) + len(state.Stage.Scenes) + len(state.Posted)
	}
	return state
}

func (r *Recorder) noteEvents(events named.Posted) {
	if r.err == nil {
		columns, err := events.Export(&r.encoder)
		r.current.Events, r.columns = columns, r.columns+len(columns)
		r.fail(err)
	}
}

// fail ends the recording, and writes the steps that are whole.
func (r *Recorder) fail(err error) {
	if err != nil {
		r.flush()
		r.err = fmt.Errorf("recording tick %d: %w", r.game.Engine().Tick(), err)
	}
}

func (r *Recorder) finishStep(flush bool) {
	r.steps, r.current = append(r.steps, r.current), step{}
	if flush || len(r.steps) == blockSteps || len(r.encoder.Data) >= blockBytes || r.columns >= blockColumns {
		r.flush()
	}
}

func (r *Recorder) flush() {
	if r.err != nil || len(r.steps) == 0 {
		return
	}
	packed, err := appendBlock(nil, &block{Note: r.options.note, Steps: r.steps}, &r.encoder)
	if err == nil {
		_, err = r.out.Write(packed)
	}
	clear(r.steps)
	r.options.note = ""
	r.steps, r.columns, r.encoder = r.steps[:0], 0, binary.Encoder{}
	r.fail(err)
}
