package model_test

import (
	"encoding/binary"
	"slices"

	"github.com/google/uuid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/scene"
)

var names = []string{"mummy", "torch", "door"}

// plainBundle has only components.
type plainBundle struct {
	entity.Bundle
	Flat flat
	List list
	Text text
	Mark mark
}

// parsedBundle also has a name, a parent and a UUID, which a spawner must treat apart from components.
type parsedBundle struct {
	entity.Bundle
	Name   entity.Name
	Parent entity.ChildOf
	UUID   uuid.UUID
	Text   text
	Flat   flat
}

func (s *modelledGame) anyValues() (v values) {
	for k := range v {
		if s.IntN(10) < []int{7, 5, 5, 2, 2, 2, 2}[k] {
			v[k] = s.nextValue()
		}
	}
	return v
}

// randomEntity describes a new entity, and adds to v the reasons for which the game must refuse it.
func (s *modelledGame) randomEntity(v *expectation, owner int) modelEntity {
	m := modelEntity{owner: owner, values: s.anyValues()}
	if s.oneIn(3) {
		m.name = pick(s.rng, names...)
	}
	if s.oneIn(3) {
		m.parent = s.anyEntity()
		s.asParent(v, m.parent)
	}
	switch s.IntN(12) {
	case 0:
		binary.BigEndian.PutUint64(m.uuid[3:], uint64(s.nextValue()))
	case 1, 2: // in use, free again, or due to an entity yet to be made
		m.uuid = pick(s.rng, s.anyEntity().uuid, pick(s.rng, s.twinUUIDs...))
		v.failsIf(slices.ContainsFunc(s.entities, func(o *modelEntity) bool { return !o.dead && o.uuid == m.uuid }), entity.ErrUUID)
	}
	return m
}

// uuidsOf returns the UUIDs of the first entities of a game with a seed.
func uuidsOf(r *trace, seed uint64) (all []uuid.UUID) {
	twin := game.New(game.Seed(seed))
	for range 40 {
		id, err := twin.AddEntity()
		r.must(err)
		all = append(all, twin.World().UUID(id))
	}
	return all
}

// asParent adds to v the errors that come of using an entity as a parent. One that is being removed counts as
// dead.
func (s *modelledGame) asParent(v *expectation, parent *modelEntity) {
	v.failsIf(parent.dead || s.announced[parent], entity.ErrDead)
	v.mayFailIf(s.mayDie[parent], entity.ErrDead)
}

func (m *modelEntity) arguments() []any {
	return append(m.values.components(), entity.Name(m.name), entity.ChildOf(m.parent.idOrZero()), m.uuid)
}

// addToModel records that the game has made an entity from a description.
func (s *modelledGame) addToModel(id entity.ID, randomEntity modelEntity) *modelEntity {
	if id == 0 || s.byID[id] != nil {
		s.failf("a new entity has the ID %v, which is not new", id)
	}
	m := &randomEntity
	parent := m.parent
	m.id, m.parent, m.scenes[m.owner].entered = id, nil, m.owner != 0
	m.setParent(parent)
	if m.uuid == uuid.Nil {
		m.uuid = s.w.UUID(id)
	}
	s.entities, s.byID[id], s.recent = append(s.entities, m), m, id
	return m
}

// trySpawn is try for a call that makes entities. The call adds them to the model itself, once it knows their
// IDs.
func (s *modelledGame) trySpawn(v expectation, call func() error) {
	s.spawning = true
	s.try(v, call, func() {})
	s.spawning = false
}

func (s *modelledGame) anyHome() (int, *entity.Home) {
	owner := s.IntN(len(sceneNames))
	if s.scenes[owner] == nil {
		return 0, s.g.GameHome()
	}
	home, err := s.g.Home(sceneNames[owner])
	s.must(err)
	return owner, home
}

func (s *modelledGame) spawn() {
	var v expectation
	m := s.randomEntity(&v, s.IntN(len(sceneNames)))
	v.failsIf(m.owner != 0 && s.scenes[m.owner] == nil, scene.ErrUnknownScene)
	arguments := m.arguments()
	if m.values[flatIndex] != 0 && m.values[textIndex] != 0 { // the later values win
		arguments = append([]any{parsedBundle{Name: entity.Name(m.name)}}, arguments...)
	}
	if s.oneIn(20) {
		arguments = append(arguments, pick[any](s.rng, nil, &flat{}, "name", entity.ID(1)))
		v.failsIf(true, entity.ErrComponent)
	}
	s.trySpawn(v, func() (err error) {
		var id entity.ID
		if m.owner == 0 {
			id, err = s.g.AddEntity(arguments...)
		} else {
			id, err = s.g.Spawn(sceneNames[m.owner], arguments...)
		}
		s.logf("spawn %v in %q with %v under %v", id, sceneNames[m.owner], m.values, m.parent.idOrZero())
		if err == nil {
			s.addToModel(id, m)
		}
		return err
	})
}

// spawnPrefab makes copies of a root with two children, of which the first has one of its own.
func (s *modelledGame) spawnPrefab() {
	var v expectation
	owner, home := s.anyHome()
	root, n := s.randomEntity(&v, owner), 1+pick(s.rng, s.batchSizes...)/16
	v.failsIf(n > 1 && root.uuid != uuid.Nil, entity.ErrUUID)
	arm, hand := modelEntity{owner: owner, values: s.anyValues()}, modelEntity{owner: owner, values: s.anyValues(), name: "hand"}
	part := func(m modelEntity) *factories.Prefab { return factories.NewPrefab(m.arguments()...) }
	prefab := factories.NewPrefab(root.values.components()...).With(part(arm).With(part(hand)), part(arm))
	root.values[listIndex], hand.values[flatIndex] = s.nextValue(), s.nextValue()
	overrides := append(root.arguments(), factories.At("hand", flatOf(hand.values[flatIndex])))
	s.trySpawn(v, func() (err error) {
		roots := make([]entity.ID, 1)
		if n == 1 {
			roots[0], err = prefab.Spawn(home, overrides...)
		} else {
			roots, err = prefab.SpawnMany(home, n, func(int) []any { return overrides })
		}
		s.logf("spawn prefabs %v in %q under %v", roots, sceneNames[owner], root.parent.idOrZero())
		if err != nil {
			return err
		}
		for _, id := range roots {
			arms := slices.Collect(s.w.Children(id))
			arm.parent = s.addToModel(id, root)
			hand.parent = s.addToModel(arms[0], arm)
			s.addToModel(slices.Collect(s.w.Children(arms[0]))[0], hand)
			s.addToModel(arms[1], arm)
		}
		return nil
	})
}

// spawnAll makes a batch of entities through a Spawner.
func (s *modelledGame) spawnAll() {
	var v expectation
	owner, home := s.anyHome()
	planned := make([]modelEntity, pick(s.rng, s.batchSizes...))
	if len(s.entities) > 2*slices.Max(s.batchSizes) {
		planned = planned[:min(len(planned), 3)]
	}
	if len(planned) > 0 && s.oneIn(3) {
		first := s.randomEntity(&v, owner)
		for i := range planned {
			planned[i] = first
			planned[i].values = values{flatIndex: s.nextValue(), textIndex: s.nextValue()}
			v.failsIf(i == 1 && first.uuid != uuid.Nil, entity.ErrUUID)
		}
		spawnBundles(s, v, home, planned, func(m modelEntity) parsedBundle {
			return parsedBundle{Name: entity.Name(m.name), Parent: entity.ChildOf(m.parent.idOrZero()), UUID: m.uuid,
				Text: textOf(m.values[textIndex]), Flat: flatOf(m.values[flatIndex])}
		})
		return
	}
	for i := range planned {
		planned[i] = modelEntity{owner: owner, values: values{s.nextValue(), s.nextValue(), s.nextValue(), 1}}
	}
	spawnBundles(s, v, home, planned, func(m modelEntity) plainBundle {
		return plainBundle{Flat: flatOf(m.values[flatIndex]), List: listOf(m.values[listIndex]), Text: textOf(m.values[textIndex])}
	})
}

func spawnBundles[B any](s *modelledGame, v expectation, home *entity.Home, planned []modelEntity, bundle func(modelEntity) B) {
	spawner, err := factories.NewSpawner[B](home)
	s.must(err)
	bundles := make([]B, len(planned))
	for i, m := range planned {
		bundles[i] = bundle(m)
	}
	s.trySpawn(v, func() (err error) {
		ids := make([]entity.ID, 1)
		if len(bundles) == 1 {
			ids[0], err = spawner.Spawn(bundles[0])
		} else {
			ids, err = spawner.SpawnAll(nil, bundles)
		}
		s.logf("spawn %d of %T: %v", len(bundles), bundles, ids[:min(len(ids), 4)])
		for i := 0; err == nil && i < len(planned); i++ {
			s.addToModel(ids[i], planned[i])
		}
		return err
	})
}
