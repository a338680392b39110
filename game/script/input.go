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

// readInjection reads the name of an action or a control, alone or in a mapping.
func readInjection(value float32) stepReader {
	return func(p *player, n yamlform.Node) (action, error) {
		arg := struct {
			Action string `key:"required"`
			Player int
			Value  float32
		}{Value: value}
		var err error
		if _, notName := n.Name(); notName == nil {
			arg.Action = n.Text()
		} else if err = p.checker.Decode(n, &arg); err == nil && value == 0 && arg.Value != 0 {
			err = n.Errorf("only press takes a value")
		}
		return func() error {
			e := input.Injected{Name: arg.Action, Player: arg.Player, Value: arg.Value}
			return input.Of(p.game.World()).Inject(p.game.EventBus(), e)
		}, err
	}
}

// readHold reads a press, some ticks and the release.
func readHold(p *player, n yamlform.Node) (action, error) {
	var arg struct {
		Action, Ticks yamlform.Node `key:"required"`
	}
	if err := p.checker.Decode(n, &arg); err != nil {
		return nil, err
	}
	if _, err := arg.Action.Name(); err != nil {
		return nil, yamlform.Within("action", err)
	}
	press, pressErr := readInjection(1)(p, arg.Action)
	release, releaseErr := readInjection(0)(p, arg.Action)
	tick, tickErr := readTick(p, arg.Ticks)
	return func() error {
		if err := press(); err != nil {
			return err
		}
		return cmp.Or(tick(), release())
	}, cmp.Or(pressErr, releaseErr, yamlform.Within("ticks", tickErr))
}

func moveCursor(g *game.Game, to mgl32.Vec2) error {
	return eventbus.Post(g.EventBus(), input.CursorMoved{Position: to})
}

type rebinding struct {
	Actions map[string][]input.Control
	Axes    map[string][2]string
}

// rebind changes all that the step lists, or nothing.
func rebind(g *game.Game, r rebinding) error {
	s := input.Of(g.World())
	var draft input.State
	err := draft.SetBindings(s.Bindings())
	for _, name := range slices.Sorted(maps.Keys(r.Actions)) {
		err = cmp.Or(err, draft.Bind(name, r.Actions[name]...))
	}
	for _, name := range slices.Sorted(maps.Keys(r.Axes)) {
		err = cmp.Or(err, draft.BindAxis(name, r.Axes[name][0], r.Axes[name][1]))
	}
	if err != nil {
		return err
	}
	return s.SetBindings(draft.Bindings())
}
