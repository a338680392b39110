package save

import (
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/bridge"
	"github.com/diorama/diorama/internal/codec/binary"
	"github.com/diorama/diorama/internal/event/named"
	"github.com/diorama/diorama/system/input"
)

// Replay loads the start of a recording into a game that is set up like the
// recorded one, and runs its ticks with no clock and no Render. It does not run
// functions given to Do, since the recording holds what they did. Events that
// are posted from outside the game wait until the replay is over. It plays with the
// recorded key bindings, and then puts back those that the game had.
//
// It stops with a [*Divergence] after the first tick that ends in another state,
// and with the game's failure if that is how the recording ends. A damaged or
// truncated recording is played as far as it is whole.
func Replay(r io.Reader, g *game.Game, opts ...Option) error {
	o, err := optionsFor(g, opts)
	if err != nil {
		return err
	}
	p := &replayer{game: g, link: bridge.Of(g.World()), options: o}
	if err := watchable(p.link, "replaying"); err != nil {
		return err
	}
	if p.format, err = readHeader(r, aRecording); err != nil {
		return err
	}
	p.input = input.Of(g.World())
	defer p.input.SetBindings(p.input.Bindings()) //nolint:errcheck // they are in force, so they are valid
	p.link.Watcher = p
	defer func() { p.link.Watcher = nil }()
	defer p.link.Bus.HoldInput()()
	for {
		b, d, err := readBlock(r, &o.rules)
		if err != nil {
			return errors.Join(p.failure(), p.at(err))
		}
		if len(b.Steps) == 0 || b.Game != nil || !p.started && b.Steps[0].Jump == nil {
			return binary.Corrupt("a block has no ticks, or the first has no state")
		}
		p.file, p.events = d, nil
		for i := range b.Steps {
			if done, err := p.play(&b.Steps[i]); done || err != nil {
				return err
			}
		}
	}
}

// ReplayFile is [Replay] from a path.
func ReplayFile(path string, g *game.Game, opts ...Option) error {
	return withFile("replaying", path, func(r io.Reader) error { return Replay(r, g, opts...) })
}

type replayer struct {
	game    *game.Game
	link    *bridge.Link
	options *options
	input   *input.State
	format  int // the version of the file
	started bool
	due     named.Posted // in this step
	rebound bool         // format 1 only: the last hash covered custom bindings
	surplus reflect.Type // of an event that a handler posted, and the recording does not have

	file   *binary.Decoder // of the block
	events *binary.Decoder // the same, for the types that the game knew at the last try
}

func (*replayer) Before() {}

// Delivering puts the recorded events in place of those that handlers have posted, which are among them.
func (p *replayer) Delivering() {
	if p.surplus = nil; p.game.Err() == nil {
		p.surplus = p.link.Bus.Posted().Missing(p.due)
	}
	p.link.Bus.SetPosted(p.due)
	if p.format == 1 {
		p.clearNewResources()
	}
}

func (p *replayer) After() { p.link.DropCalls() }

// failure is the game's, unless that is from before the replay.
func (p *replayer) failure() error {
	if !p.started {
		return nil
	}
	return p.game.Err()
}

// at says how far the replay had come.
func (p *replayer) at(err error) error {
	if !p.started {
		return err
	}
	return fmt.Errorf("after tick %d: %w", p.game.Engine().Tick(), err)
}

// arrived reports whether the game has reached the tick given to Until.
func (p *replayer) arrived() bool {
	return p.options.until != nil && p.game.Engine().Tick() >= *p.options.until
}

func (p *replayer) play(s *step) (done bool, err error) {
	if s.Jump != nil {
		if err := p.link.Import(s.Jump, p.file, &p.options.changes); err != nil {
			return true, p.at(err)
		}
		p.link.Bus.SetPosted(named.Posted{}) // the step has those that matter
		p.started = true
	}
	if p.arrived() {
		return true, nil
	}
	if err := p.bind(s); err != nil {
		return true, p.at(err)
	}
	if p.due, err = p.readEvents(s); err != nil {
		return true, p.at(err)
	}
	p.link.DropCalls()
	if s.End {
		p.Delivering()
		return true, errors.Join(p.game.Err(), p.check(s))
	}
	if err := p.game.Step(1); err != nil && (!s.Failed || p.arrived()) {
		return true, err
	}
	return p.arrived(), p.check(s)
}

// bind puts in force the key bindings that a step carries, if any.
func (p *replayer) bind(s *step) error {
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
		bindings, err = binary.Read[input.Bindings](p.file, *s.Bindings)
	}
	if err != nil {
		return err
	}
	if err := p.input.SetBindings(bindings[0]); err != nil {
		return binary.Corrupt("its key bindings: %w", err)
	}
	return nil
}

// readEvents decodes a step's events. If that fails, it tries again with any types that the game has met since.
func (p *replayer) readEvents(s *step) (events named.Posted, err error) {
	if len(s.Events) == 0 {
		return events, nil
	}
	if p.events != nil {
		if events, err = named.Import(s.Events, p.events, s.Inputs...); err == nil {
			return events, nil
		}
	}
	p.events = p.link.Decoder(p.file, false)
	return named.Import(s.Events, p.events, s.Inputs...)
}

// check returns a Divergence unless the game is as the step left it.
func (p *replayer) check(s *step) error {
	if p.options.unchecked {
		return nil
	}
	d := &Divergence{Tick: p.game.Engine().Tick()}
	switch {
	case s.Failed && p.game.Err() == nil:
		d.Differences = []Difference{{Of: "the game", Field: "failure", A: "present", B: binary.Absent}}
	case p.surplus != nil:
		d.Differences = []Difference{{Of: "posted event", Type: p.surplus.String(), A: binary.Absent, B: "present"}}
	case p.format == 1 && p.matchesFormat1Hash(s.Digest), p.format > 1 && p.link.Digest() == s.Digest:
		return nil
	}
	if s.After == nil {
		return d
	}
	now, err := stateOf(p.game)
	if err == nil {
		s.After.Posted, now.Posted = nil, nil // other goroutines have a say in these
		var found []Difference
		found, err = compare(state{s.After, p.file.For(nil, true)}, now)
		d.Differences = append(d.Differences, found...)
	}
	return errors.Join(d, err)
}
