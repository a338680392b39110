package script

import (
	"cmp"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/system/input"
)

// The steps that stand in for a player's devices: press, release, hold, cursor, touch, lift and bind.

// injectionStep returns the reader of the press step, for the strength 1, or of the release step, for 0.
// The step's value is the name of an action or a control, alone or in a mapping.
func injectionStep(strength float32) stepReader {
	return func(l *loader, n yamlform.Node) (_ action, err error) {
		args := struct {
			Action string `key:"required"`
			Player int
			Value  float32
		}{Value: strength}
		if _, notName := n.Name(); notName == nil {
			args.Action = n.Text()
		} else if err = l.decoder.Decode(n, &args); err == nil && strength == 0 && args.Value != 0 {
			err = n.Errorf("only press takes a value")
		}
		return func() error {
			return l.inject(input.Injected{Name: args.Action, Player: args.Player, Value: args.Value})
		}, err
	}
}

type holdArgs struct {
	Action yamlform.Name `key:"required"`
	Ticks  yamlform.Node `key:"required"`
}

// readHold reads a step that presses, runs some ticks, and releases even if a tick fails.
func readHold(l *loader, args holdArgs) (action, error) {
	tick, err := readTick(l, args.Ticks)
	return func() error {
		if err := l.inject(input.Injected{Name: args.Action.Text(), Value: 1}); err != nil {
			return err
		}
		return cmp.Or(tick(), l.inject(input.Injected{Name: args.Action.Text()}))
	}, yamlform.Within("ticks", err)
}

func (p *player) inject(e input.Injected) error {
	return input.Of(p.game.World()).Inject(p.game.EventBus(), e)
}

func moveCursor(g *game.Game, to mgl32.Vec2) error {
	return eventbus.Post(g.EventBus(), input.CursorMoved{Position: to})
}

type touchArgs struct {
	At     mgl32.Vec2 `key:"required"`
	Finger int
}

func readTouch(l *loader, args touchArgs) (action, error) {
	return func() error {
		return eventbus.Post(l.game.EventBus(), input.InjectedTouch{ID: args.Finger, Position: args.At})
	}, nil
}

func readLift(l *loader, finger int) (action, error) {
	return func() error {
		return eventbus.Post(l.game.EventBus(), input.InjectedTouch{ID: finger, Phase: input.PointerUp})
	}, nil
}

type bindArgs struct {
	Actions map[string][]input.Control
	Axes    map[string][2]string
}

// rebind applies all the bindings of a bind step or, on an error, none. So it tries them on a scratch state first.
func rebind(g *game.Game, args bindArgs) error {
	state := input.Of(g.World())
	var scratch input.State
	err := scratch.SetBindings(state.Bindings())
	for _, name := range slices.Sorted(maps.Keys(args.Actions)) {
		err = cmp.Or(err, scratch.Bind(name, args.Actions[name]...))
	}
	for _, name := range slices.Sorted(maps.Keys(args.Axes)) {
		err = cmp.Or(err, scratch.BindAxis(name, args.Axes[name][0], args.Axes[name][1]))
	}
	if err != nil {
		return err
	}
	return state.SetBindings(scratch.Bindings())
}
