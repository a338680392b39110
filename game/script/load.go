package script

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/internal/audit"
	"github.com/diorama/diorama/internal/codec/yamlform"
)

// document is the top level of a script.
type document struct {
	TickRate yamlform.Node
	Seed     uint64
	Display  yamlform.Node
	Prefabs  yamlform.Node
	Scenes   []yamlform.Node
	Entities []yamlform.Node
	Spawned  []yamlform.Name
	Steps    []yamlform.Node
}

// load checks the script, and makes its game with the scenes and their systems.
func (p *player) load(root yamlform.Node) error {
	doc := document{Seed: 1}
	if err := p.checker.Decode(root, &doc); err != nil {
		return err
	}
	if err := p.newGame(doc); err != nil {
		return err
	}
	p.learnScenes()
	if doc.Display.Given() {
		if err := p.readDisplay(doc.Display); err != nil {
			return yamlform.Within("display", err)
		}
	}
	if readEach(p, doc.Scenes, p.readScene); len(p.faults) > 0 {
		return p.report() // each mention of a faulty scene would be one more fault
	}
	p.learnTypes()
	if err := p.readPrefabs(doc.Prefabs); err != nil {
		return err
	}
	if readEach(p, p.sceneList, p.readMap); len(p.faults) > 0 {
		return p.report()
	}
	readEach(p, doc.Spawned, func(name yamlform.Name) error { return p.declare(name, &namedEntity{byGame: true}) })
	readEach(p, doc.Entities, p.readListed)
	readEach(p, doc.Steps, p.readStep)
	if len(p.faults) > 0 {
		return p.report() // and so would each mention of a faulty entity
	}
	p.declareMapNames()
	if readEach(p, p.mentions, p.checkEntity); len(p.faults) > 0 {
		return p.report()
	}
	return p.orderListed()
}

func (p *player) newGame(doc document) error {
	opts := []game.Option{game.Seed(doc.Seed)}
	if n := doc.TickRate; n.Given() {
		var hz int
		if err := p.checker.Decode(n, &hz); err != nil {
			return yamlform.Within("tick_rate", err)
		}
		if hz < 1 || hz > game.MaxTickRate {
			return n.Errorf("tick_rate: want a whole number from 1 to %d, got %v", game.MaxTickRate, n)
		}
		opts = append(opts, game.TickRate(hz))
	}
	p.game = game.New(opts...)
	if p.audit {
		audit.Enable(p.game)
	}
	for _, setup := range p.setups {
		if err := setup(p.game); err != nil {
			return fmt.Errorf("script: setting up the game: %w", err)
		}
	}
	return nil
}

// start brings a checked script to the state before its first step.
func (p *player) start() error {
	if err := p.counts.subscribe(p.game.EventBus()); err != nil {
		return err
	}
	for _, s := range p.sceneList {
		if err := p.spawnMap(s); err != nil {
			return err
		}
	}
	return p.create(p.listed)
}

// readEach notes the faults of the items, until there are enough to report.
func readEach[T any](p *player, items []T, read func(T) error) {
	for _, item := range items {
		if len(p.faults) == maxFaults {
			return
		}
		if err := read(item); err != nil {
			p.faults = append(p.faults, err)
		}
	}
}

// report joins the faults in the order of their lines.
func (p *player) report() error {
	line := func(err error) int {
		if e, ok := errors.AsType[*yamlform.Error](err); ok {
			return e.Line
		}
		return 0
	}
	slices.SortStableFunc(p.faults, func(a, b error) int { return cmp.Compare(line(a), line(b)) })
	return errors.Join(p.faults...)
}
