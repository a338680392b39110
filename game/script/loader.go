package script

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"sync/atomic"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/factories/tiled"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/internal/audit"
	"github.com/diorama/diorama/game/internal/folder"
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
	Spawned  []yamlform.Name // the names of entities that the game's own code spawns
	Steps    []yamlform.Node
}

// loader checks a whole script before any of it is played, and fills in the [player] that it embeds.
// Its own fields matter only until then.
type loader struct {
	*player
	decoder     yamlform.Codec // checks the names of scenes, and decodes the name of an entity as the zero ID
	errs        []error
	scenes      map[string]*sceneSpec
	sceneOrder  []*sceneSpec          // those that the file lists, in its order
	tiledMaps   map[string]*tiled.Map // by file
	emptyPrefab *factories.Prefab     // shared by the entities that name no prefab

	entityRefs []yamlform.Node // uses of entities' names, checked last since a later line may declare one
	entityIDs  int             // how many values of the type entity.ID have been decoded
	mustFail   bool            // the step being read is marked as failing, so it may name what does not exist

	totalTicks, totalPictures int // of the steps so far, for their limits
}

// load checks a script and brings a new game to the state before its first step.
// If it succeeds, the caller must play the script or stop its event counter.
func load(dir folder.Dir, name string, r io.Reader, opts []Option) (*loader, error) {
	o, err := newOptions(dir, opts)
	if err != nil {
		return nil, err
	}
	root, err := yamlform.Parse(name, r)
	if err != nil {
		return nil, err
	}
	doc := document{Seed: 1}
	if err := new(yamlform.Codec).Decode(root, &doc); err != nil {
		return nil, err
	}
	g, err := newGame(o, doc)
	if err != nil {
		return nil, err
	}
	l := newLoader(o, g)
	if err := l.readDocument(doc); err != nil {
		l.events.stop()
		return nil, err
	}
	return l, nil
}

func newGame(o *options, doc document) (*game.Game, error) {
	opts := []game.Option{game.Seed(doc.Seed)}
	if n := doc.TickRate; n.Given() {
		var hz int
		if err := new(yamlform.Codec).Decode(n, &hz); err != nil {
			return nil, yamlform.Within("tick_rate", err)
		}
		if hz < 1 || hz > game.MaxTickRate {
			return nil, n.Errorf("tick_rate: want a whole number from 1 to %d, got %v", game.MaxTickRate, n)
		}
		opts = append(opts, game.TickRate(hz))
	}
	g := game.New(opts...)
	if o.audit {
		audit.Enable(g)
	}
	for _, setup := range o.setups {
		if err := setup(g); err != nil {
			return nil, fmt.Errorf("script: setting up the game: %w", err)
		}
	}
	return g, nil
}

func newLoader(o *options, g *game.Game) *loader {
	entities, events := newEntityTable(g.World()), &eventCounter{bus: g.EventBus(), counts: map[string]*atomic.Int64{}}
	l := &loader{
		player: &player{options: o, game: g, entities: entities, events: events, spawner: spawner{g, entities, events}},
		scenes: existingScenes(g), tiledMaps: map[string]*tiled.Map{}, emptyPrefab: factories.NewPrefab(),
	}
	l.decoder.ResolveEntity = func(n yamlform.Node) (entity.ID, error) {
		l.entityIDs++
		return 0, l.noteEntityRef(n)
	}
	l.decoder.NameChecks = map[reflect.Type]func(yamlform.Node) error{
		reflect.TypeFor[entityName](): l.noteEntityRef,
		reflect.TypeFor[sceneName]():  l.checkScene,
	}
	return l
}

// readDocument reads the sections of a script, and then spawns its maps and listed entities. It stops after
// a section with errors, since each later use of a bad scene or entity would be reported as one more.
func (l *loader) readDocument(doc document) error {
	if doc.Display.Given() {
		if err := l.readDisplay(doc.Display); err != nil {
			return yamlform.Within("display", err)
		}
	}
	if readEach(l, doc.Scenes, l.readScene); l.errs != nil {
		return l.joinErrors()
	}
	l.nameKnownTypes()
	if err := l.readPrefabs(doc.Prefabs); err != nil {
		return err
	}
	if readEach(l, l.sceneOrder, l.readMap); l.errs != nil {
		return l.joinErrors()
	}
	readEach(l, doc.Spawned, func(name yamlform.Name) error { return l.entities.declare(name, &namedEntity{spawnedByGame: true}) })
	readEach(l, doc.Entities, l.readListedEntity)
	if readEach(l, doc.Steps, l.readStep); l.errs != nil {
		return l.joinErrors()
	}
	l.declareMapNames()
	checkEntity := func(n yamlform.Node) error { return checkDeclared(l.entities.byName, "entity", n) }
	if readEach(l, l.entityRefs, checkEntity); l.errs != nil {
		return l.joinErrors()
	}
	if err := l.sortListedEntities(); err != nil {
		return err
	}
	return l.spawner.populate(l.sceneOrder, l.entities.listed)
}

// readEach calls read for each item and collects the errors, until the loader has maxErrors of them.
func readEach[T any](l *loader, items []T, read func(T) error) {
	for i := 0; i < len(items) && len(l.errs) < maxErrors; i++ {
		if err := read(items[i]); err != nil {
			l.errs = append(l.errs, err)
		}
	}
}

// joinErrors joins the collected errors in the order of their lines.
func (l *loader) joinErrors() error {
	line := func(err error) int {
		if e, ok := errors.AsType[*yamlform.Error](err); ok {
			return e.Line
		}
		return 0
	}
	slices.SortStableFunc(l.errs, func(a, b error) int { return cmp.Compare(line(a), line(b)) })
	return errors.Join(l.errs...)
}
