package script

import (
	"errors"
	"fmt"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/factories/tiled"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/codec/yamlform"
)

// maxFaults is how many faults of one script are reported.
const maxFaults = 20

// player holds one script and its game.
type player struct {
	*options
	game   *game.Game
	scenes map[string]*sceneSpec
	listed []*entitySpec // parents first
	script []step

	sceneList []*sceneSpec          // in the order of the file
	levels    map[string]*tiled.Map // by file
	noPrefab  *factories.Prefab     // for the entities that name none

	// While the file is checked:
	checker  yamlform.Codec
	faults   []error
	mentions []yamlform.Node // of entities, checked once all their names are known
	namesMet int             // entity names met in values so far
	mustFail bool            // the step being read must fail, so it may name what does not exist
	ticks    int             // in the steps so far
	pictures int             // the same

	// While it is played:
	codec     yamlform.Codec
	entities  map[string]*namedEntity
	counts    eventCounts
	afterTick bool // the last step, expectations aside, ran a tick
}

func newPlayer(o *options) *player {
	p := &player{
		options: o, noPrefab: factories.NewPrefab(),
		scenes: map[string]*sceneSpec{}, entities: map[string]*namedEntity{}, levels: map[string]*tiled.Map{},
	}
	p.checker = p.newChecker()
	p.codec.Entity = p.latest
	p.codec.Name = func(id entity.ID) string { return p.game.World().Name(id) }
	return p
}

// A playback plays a script that has started: by its steps, or in some way round them.
type playback func(*player) (Result, error)

func (p *player) play() (Result, error) {
	result := Result{Game: p.game}
	var faults []error
	for _, s := range p.script {
		err := p.run(s)
		switch {
		case s.fails && err == nil:
			err := p.at(s.key, unmet(s.key.Text()+": expected an error, actual none"))
			return result, errors.Join(append(faults, err)...)
		case s.fails, err == nil && s.expects():
			result.Met++
		case err != nil && !errors.Is(err, ErrUnmet):
			return result, errors.Join(append(faults, p.at(s.key, fmt.Errorf("%s: %w", s.key.Text(), err)))...)
		case err != nil:
			if faults = append(faults, err); len(faults) == maxFaults {
				return result, errors.Join(append(faults, s.key.Errorf("stopped after %d unmet expectations", maxFaults))...)
			}
		}
	}
	return result, errors.Join(faults...)
}

// run plays one step. A handler's failure during it is the step's error.
func (p *player) run(s step) error {
	if !s.expects() {
		p.afterTick = false
	}
	failed := p.game.Err() != nil
	if err := s.run(); err != nil || failed {
		return err
	}
	return p.game.Err()
}

// at gives err its place in the file and in the game's time.
func (p *player) at(n yamlform.Node, err error) error {
	return n.Errorf("tick %d: %w", p.game.Engine().Tick(), err)
}
