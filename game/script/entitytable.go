package script

import (
	"fmt"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/codec/yamlform"
)

// entityTable maps the names in a script to entities. The loader declares the names, and they get their IDs during play.
// Unlike the world, the table remembers an entity after it has been removed.
type entityTable struct {
	world  *entity.World
	byName map[string]*namedEntity
	listed []*entitySpec  // the entities under the key "entities"; parents first once the script is loaded
	codec  yamlform.Codec // converts between names and IDs in values
}

// namedEntity is what a name in a script stands for.
type namedEntity struct {
	line          int         // of its declaration
	listed        *entitySpec // nil unless it is under the key "entities"
	spawnedByGame bool        // a map or the game's own code spawns it, so it is looked up in the world
	id            entity.ID   // the latest entity of this name; zero before the first
}

func newEntityTable(w *entity.World) *entityTable {
	t := &entityTable{world: w, byName: map[string]*namedEntity{}, codec: yamlform.Codec{EntityName: w.Name}}
	// This uses spawned and not living, since a field may refer to an entity that has been removed.
	t.codec.ResolveEntity = func(n yamlform.Node) (entity.ID, error) { return t.spawned(entityName(n.Text())) }
	return t
}

// declare adds a name that must be new.
func (t *entityTable) declare(name yamlform.Name, e *namedEntity) error {
	if first, taken := t.byName[name.Text()]; taken {
		return name.Errorf("duplicate entity name %q (also at line %d)", yamlform.Clip(name.Text()), first.line)
	}
	e.line = name.Line()
	t.byName[name.Text()] = e
	return nil
}

// declareIfNew returns the entry for a name, and adds one if there is none.
func (t *entityTable) declareIfNew(name string, spawnedByGame bool) *namedEntity {
	if t.byName[name] == nil {
		t.byName[name] = &namedEntity{spawnedByGame: spawnedByGame}
	}
	return t.byName[name]
}

// latest returns the latest entity of a name. It may have been removed, and is zero if there has been none.
func (t *entityTable) latest(name entityName) (entity.ID, error) {
	e, known := t.byName[string(name)]
	if !known {
		return 0, fmt.Errorf("unknown entity %q", name)
	}
	if id, found := t.world.Named(string(name)); found && e.spawnedByGame {
		e.id = id
	}
	return e.id, nil
}

// spawned is like latest, but returns an error if no entity of the name has been spawned.
func (t *entityTable) spawned(name entityName) (entity.ID, error) {
	id, err := t.latest(name)
	if err == nil && id == 0 {
		err = fmt.Errorf("entity %q has not been spawned", name)
	}
	return id, err
}

// living is like spawned, but also returns an error if the entity has been removed.
func (t *entityTable) living(name entityName) (entity.ID, error) {
	id, err := t.spawned(name)
	if err == nil && !t.world.Alive(id) {
		err = fmt.Errorf("entity %q has been removed", name)
	}
	return id, err
}

// resolve returns the Go value for a value that the loader has checked, with the present IDs of the entities that it names.
// A value that names none is shared between calls, which is safe because the game copies what it keeps.
func (t *entityTable) resolve(v catalog.Value) (any, error) {
	if v.Decoded != nil {
		return v.Decoded, nil
	}
	return t.codec.New(v.Node, v.Type)
}

// insert resolves components and gives them to an entity.
func (t *entityTable) insert(id entity.ID, values []catalog.Value) (err error) {
	components := make([]any, len(values))
	for i, v := range values {
		if components[i], err = t.resolve(v); err != nil {
			return err
		}
	}
	return t.world.Insert(id, components...)
}

// restoreAfter copies the table's IDs now. It returns an action that runs restoreGame,
// which must return the game to this moment, and that puts the IDs back if restoreGame succeeds.
func (t *entityTable) restoreAfter(restoreGame action) action {
	saved := map[*entity.ID]entity.ID{}
	for _, e := range t.byName {
		saved[&e.id] = e.id
	}
	for _, e := range t.listed {
		saved[&e.uuidHolder] = e.uuidHolder
	}
	return func() error {
		if err := restoreGame(); err != nil {
			return err
		}
		for field, id := range saved {
			*field = id
		}
		return nil
	}
}

// refresh finds the table's entities in the world again, after a replay has replaced the game's state.
// A scene's restart needs those IDs for parents, references and UUIDs.
func (t *entityTable) refresh() {
	for name, e := range t.byName {
		if id, found := t.world.Named(name); found {
			e.id = id
		}
	}
	for _, e := range t.listed {
		e.uuidHolder, _ = t.world.Find(e.UUID)
	}
}
