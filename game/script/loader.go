package script

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/factories/tiled"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/internal/audit"
	"github.com/diorama/diorama/game/internal/folder"
	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/internal/ecs"
	"github.com/diorama/diorama/internal/gamestate"
	"github.com/diorama/diorama/transform"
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
// The loader's own fields are needed only while the script loads.
type loader struct {
	*player
	decoder     yamlform.Codec // checks the names of scenes, and decodes the name of an entity as the zero ID
	errs        []error
	scenes      map[string]*sceneSpec
	sceneOrder  []*sceneSpec          // the scenes that the file lists, in the file's order
	tiledMaps   map[string]*tiled.Map // by file
	emptyPrefab *factories.Prefab     // shared by the entities that name no prefab

	entityRefs    []yamlform.Node // uses of entities' names, checked last since a later line may declare one
	entityIDCount int             // how many entity.ID values have been decoded, by which readValue tells whether a value has one
	mustFail      bool            // the step being read is marked as failing, so it may name what does not exist

	totalTicks, totalPictures int // summed over the steps read so far, and checked against maxTicks and maxPictures
}

// load checks a script and brings a new game to the state before its first step.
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
	return l, l.readDocument(doc)
}

// newGame makes the script's game with its seed and tick rate, and runs the [Setup] options on it.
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
	entities, events := newEntityTable(g.World()), eventCounter{}
	l := &loader{
		player: &player{options: o, game: g, entities: entities, events: events, spawner: spawner{g, entities, events}},
		scenes: map[string]*sceneSpec{}, tiledMaps: map[string]*tiled.Map{}, emptyPrefab: factories.NewPrefab(),
	}
	for _, s := range gamestate.Of(g.World()).Scenes.All() { // the scenes that Setup options have added
		l.scenes[s.Name] = &sceneSpec{id: s.Name}
	}
	// No entity exists while the script loads, so each name of an entity is only noted, and decodes as the zero ID.
	l.decoder.ResolveEntity = func(n yamlform.Node) (entity.ID, error) {
		l.entityIDCount++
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

// The loader's decoder checks a field of one of these types against the names that the script declares.
type (
	sceneName  string
	entityName string
)

// checkDeclared returns an error unless a node holds one of the names that the script declares for a category, such as "scene".
func checkDeclared[T any](names map[string]T, category string, n yamlform.Node) error {
	if _, declared := names[n.Text()]; !declared {
		return n.Undeclared(category, slices.Collect(maps.Keys(names)))
	}
	return nil
}

// noteEntityRef keeps a use of an entity's name, to be checked once the whole file has been read.
func (l *loader) noteEntityRef(n yamlform.Node) error {
	if !l.mustFail {
		l.entityRefs = append(l.entityRefs, n)
	}
	return nil
}

func (l *loader) checkScene(n yamlform.Node) error {
	if l.mustFail {
		return nil
	}
	return checkDeclared(l.scenes, "scene", n)
}

// checkSystem checks that a scene, whose own name has been checked, has a system.
func (l *loader) checkSystem(id sceneName, name yamlform.Name) error {
	if l.mustFail || l.game.HasSystem(string(id), name.Text()) {
		return nil
	}
	if _, err := catalog.LookUp(l.systems, "system", name.Node); err != nil {
		return err
	}
	return name.Errorf("scene %q does not list the system %q", id, name.Text())
}

// nameKnownTypes makes the components and resources that the game knows usable under
// their Go names. It leaves out a name that an option has given, or that two types share.
func (l *loader) nameKnownTypes() {
	byName := map[string][]reflect.Type{}
	w := l.game.World()
	for _, t := range slices.Concat((*ecs.World)(w).Types(), gamestate.Of(w).GivenTypes) {
		if t != reflect.TypeFor[transform.GlobalTransform]() && !slices.Contains(byName[t.Name()], t) {
			byName[t.Name()] = append(byName[t.Name()], t)
		}
	}
	for name, types := range byName {
		if name != "" && len(types) == 1 && l.catalog.Components()[name] == nil && l.resources[name] == nil {
			l.catalog.Components()[name], l.resources[name] = types[0], types[0]
		}
	}
}

// readValue checks a node as a value of a type. If the value names an entity, which has no ID
// until the script is played, its Decoded field is nil and [entityTable.resolve] decodes it again then.
func (l *loader) readValue(n yamlform.Node, t reflect.Type) (catalog.Value, error) {
	before := l.entityIDCount
	decoded, err := l.decoder.New(n, t)
	if l.entityIDCount > before {
		decoded = nil
	}
	return catalog.Value{Node: n, Type: t, Decoded: decoded}, err
}

// readComponents is readValue for a mapping from the names of components to their values.
func (l *loader) readComponents(n yamlform.Node) ([]catalog.Value, error) {
	return l.catalog.ReadComponents(n, l.readValue)
}
