package script

import (
	"maps"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/transform"
)

const (
	failsKey  = "fails"
	expectKey = "expect"
)

// A stepReader checks a step's value before play, and returns what playing it does.
// Its error means a malformed step; the action's, that the game refused it.
type (
	stepReader func(*player, yamlform.Node) (action, error)
	action     func() error
)

type step struct {
	key   yamlform.Node
	run   action
	fails bool
}

func (s step) expects() bool { return s.key.Text() == expectKey }

func (p *player) readStep(n yamlform.Node) error {
	entries, err := n.Entries()
	if _, notName := n.Name(); notName == nil { // a bare word, as in "- pop"
		entries, err = []yamlform.Entry{{Key: n, Value: n.Null()}}, nil
	}
	if err != nil {
		return yamlform.Within("step", err)
	}
	var s step
	var argument yamlform.Node
	for _, e := range entries {
		_, known := p.steps[e.Key.Text()]
		switch {
		case e.Key.Text() == failsKey:
			if err := p.checker.Decode(e.Value, &s.fails); err != nil {
				return yamlform.Within(failsKey, err)
			}
		case !known:
			return e.Key.Unknown("step", append(slices.Collect(maps.Keys(p.steps)), failsKey))
		case s.key.Given():
			return e.Key.Errorf("%q and %q are in one step; start each with its own dash", s.key.Text(), e.Key.Text())
		default:
			s.key, argument = e.Key, e.Value
		}
	}
	if !s.key.Given() {
		return n.Errorf("want a step such as {tick: 1}, got %v", n)
	}
	p.mustFail = s.fails
	s.run, err = p.steps[s.key.Text()](p, argument)
	p.script = append(p.script, s)
	return yamlform.Within(s.key.Text(), err)
}

// reads makes the reader of a step whose value needs no check beyond being an A.
func reads[A any](run func(*player, A) error) stepReader {
	return func(p *player, n yamlform.Node) (action, error) {
		var arg A
		err := p.checker.Decode(n, &arg)
		return func() error { return run(p, arg) }, err
	}
}

// withEntity is the action that calls f with the living entity of a name.
func (p *player) withEntity(name entityName, f func(entity.ID) error) action {
	return func() error {
		id, err := p.living(name)
		if err != nil {
			return err
		}
		return f(id)
	}
}

func onScene(verb func(*game.Game, string) error) stepReader {
	return reads(func(p *player, id sceneName) error { return verb(p.game, string(id)) })
}

func pop(p *player, _ struct{}) error { return p.game.PopScene() }

type route struct {
	From, To sceneName `key:"required"`
}

func switchScene(p *player, r route) error { return p.game.SwitchScene(string(r.From), string(r.To)) }

type crossing struct {
	Entity entityName `key:"required"`
	route
}

func transfer(p *player, c crossing) error {
	return p.withEntity(c.Entity, func(id entity.ID) error { return p.game.Transfer(id, string(c.From), string(c.To)) })()
}

func remove(p *player, name entityName) error { return p.withEntity(name, p.game.RemoveEntity)() }

func onRegistration(verb func(g *game.Game, sceneID, systemName string, id entity.ID) error) stepReader {
	return func(p *player, n yamlform.Node) (action, error) {
		var arg struct {
			Scene  sceneName     `key:"required"`
			System yamlform.Name `key:"required"`
			Entity entityName    `key:"required"`
		}
		if err := p.checker.Decode(n, &arg); err != nil {
			return nil, err
		}
		return p.withEntity(arg.Entity, func(id entity.ID) error {
			return verb(p.game, string(arg.Scene), arg.System.Text(), id)
		}), p.checkSystem(arg.Scene, arg.System)
	}
}

func readAttach(p *player, n yamlform.Node) (action, error) {
	var arg struct {
		Entity entityName `key:"required"`
		Parent *entityName
		Keep   yamlform.Name
	}
	if err := p.checker.Decode(n, &arg); err != nil {
		return nil, err
	}
	attach := (*entity.World).SetParent
	if arg.Keep.Given() {
		var err error
		keeping := map[string]func(*entity.World, entity.ID, entity.ID) error{"local": attach, "world": transform.Reparent}
		if attach, err = catalog.LookUp(keeping, "pose to keep", arg.Keep.Node); err != nil {
			return nil, err
		}
	}
	return p.withEntity(arg.Entity, func(child entity.ID) error {
		if arg.Parent == nil {
			return attach(p.game.World(), child, 0)
		}
		parent, err := p.living(*arg.Parent)
		if err != nil {
			return err
		}
		return attach(p.game.World(), child, parent)
	}), nil
}
