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

type plainBundle struct {
	entity.Bundle
	Flat flat
	List list
	Text text
	Mark mark
}

type parsedBundle struct {
	entity.Bundle
	Name   entity.Name
	Parent entity.ChildOf
	UUID   uuid.UUID
	Text   text
	Flat   flat
}

func (s *sim) anyValues() (v values) {
	for k := range v {
		if s.IntN(10) < []int{7, 5, 5, 2, 2, 2, 2}[k] {
			v[k] = s.fresh()
		}
	}
	return v
}

// draft chooses a new entity, and notes why it might be refused.
func (s *sim) draft(v *verdict, owner int) being {
	b := being{owner: owner, values: s.anyValues()}
	if s.oneIn(3) {
		b.name = pick(s.dice, names...)
	}
	if s.oneIn(3) {
		b.parent = s.anyBeing()
		s.asParent(v, b.parent)
	}
	switch s.IntN(12) {
	case 0:
		binary.BigEndian.PutUint64(b.uuid[3:], uint64(s.fresh()))
	case 1, 2: // in use, free again, or due to an entity yet to be made
		b.uuid = pick(s.dice, s.anyBeing().uuid, pick(s.dice, s.twinUUIDs...))
		v.failsIf(slices.ContainsFunc(s.beings, func(o *being) bool { return !o.dead && o.uuid == b.uuid }), entity.ErrUUID)
	}
	return b
}

// uuidsOf returns the UUIDs of the first entities of a game with a seed.
func uuidsOf(r *record, seed uint64) (all []uuid.UUID) {
	twin := game.New(game.Seed(seed))
	for range 40 {
		id, err := twin.AddEntity()
		r.must(err)
		all = append(all, twin.World().UUID(id))
	}
	return all
}

func (s *sim) asParent(v *verdict, parent *being) {
	v.failsIf(parent.dead || s.announced[parent], entity.ErrDead)
	v.mayFailIf(s.doomed[parent], entity.ErrDead)
}

func (b *being) arguments() []any {
	return append(b.values.components(), entity.Name(b.name), entity.ChildOf(b.parent.ident()), b.uuid)
}

// born adds an entity that the game has made from a draft.
func (s *sim) born(id entity.ID, draft being) *being {
	if id == 0 || s.byID[id] != nil {
		s.failf("a new entity has the ID %v, which is not new", id)
	}
	b := &draft
	parent := b.parent
	b.id, b.parent, b.in[b.owner].entered = id, nil, b.owner != 0
	b.setParent(parent)
	if b.uuid == uuid.Nil {
		b.uuid = s.w.UUID(id)
	}
	s.beings, s.byID[id], s.recent = append(s.beings, b), b, id
	return b
}

// create is try for a call that makes entities, and tells the model of them itself.
func (s *sim) create(v verdict, call func() error) {
	s.blind = true
	s.try(v, call, func() {})
	s.blind = false
}

func (s *sim) anyHome() (int, *entity.Home) {
	owner := s.IntN(len(sceneNames))
	if s.scenes[owner] == nil {
		return 0, s.g.GameHome()
	}
	home, err := s.g.Home(sceneNames[owner])
	s.must(err)
	return owner, home
}

func (s *sim) spawn() {
	var v verdict
	b := s.draft(&v, s.IntN(len(sceneNames)))
	v.failsIf(b.owner != 0 && s.scenes[b.owner] == nil, scene.ErrUnknownScene)
	arguments := b.arguments()
	if b.values[flatKind] != 0 && b.values[textKind] != 0 { // the later values win
		arguments = append([]any{parsedBundle{Name: entity.Name(b.name)}}, arguments...)
	}
	if s.oneIn(20) {
		arguments = append(arguments, pick[any](s.dice, nil, &flat{}, "name", entity.ID(1)))
		v.failsIf(true, entity.ErrComponent)
	}
	s.create(v, func() (err error) {
		var id entity.ID
		if b.owner == 0 {
			id, err = s.g.AddEntity(arguments...)
		} else {
			id, err = s.g.Spawn(sceneNames[b.owner], arguments...)
		}
		s.logf("spawn %v in %q with %v under %v", id, sceneNames[b.owner], b.values, b.parent.ident())
		if err == nil {
			s.born(id, b)
		}
		return err
	})
}

// spawnPrefab makes copies of a root with two children, of which the first has one of its own.
func (s *sim) spawnPrefab() {
	var v verdict
	owner, home := s.anyHome()
	root, n := s.draft(&v, owner), 1+pick(s.dice, s.crowds...)/16
	v.failsIf(n > 1 && root.uuid != uuid.Nil, entity.ErrUUID)
	arm, hand := being{owner: owner, values: s.anyValues()}, being{owner: owner, values: s.anyValues(), name: "hand"}
	part := func(b being) *factories.Prefab { return factories.NewPrefab(b.arguments()...) }
	prefab := factories.NewPrefab(root.values.components()...).With(part(arm).With(part(hand)), part(arm))
	root.values[listKind], hand.values[flatKind] = s.fresh(), s.fresh()
	overrides := append(root.arguments(), factories.At("hand", flatOf(hand.values[flatKind])))
	s.create(v, func() (err error) {
		roots := make([]entity.ID, 1)
		if n == 1 {
			roots[0], err = prefab.Spawn(home, overrides...)
		} else {
			roots, err = prefab.SpawnMany(home, n, func(int) []any { return overrides })
		}
		s.logf("spawn prefabs %v in %q under %v", roots, sceneNames[owner], root.parent.ident())
		if err != nil {
			return err
		}
		for _, id := range roots {
			arms := slices.Collect(s.w.Children(id))
			arm.parent = s.born(id, root)
			hand.parent = s.born(arms[0], arm)
			s.born(slices.Collect(s.w.Children(arms[0]))[0], hand)
			s.born(arms[1], arm)
		}
		return nil
	})
}

func (s *sim) spawnAll() {
	var v verdict
	owner, home := s.anyHome()
	drafts := make([]being, pick(s.dice, s.crowds...))
	if len(s.beings) > 2*slices.Max(s.crowds) {
		drafts = drafts[:min(len(drafts), 3)]
	}
	if len(drafts) > 0 && s.oneIn(3) {
		first := s.draft(&v, owner)
		for i := range drafts {
			drafts[i] = first
			drafts[i].values = values{flatKind: s.fresh(), textKind: s.fresh()}
			v.failsIf(i == 1 && first.uuid != uuid.Nil, entity.ErrUUID)
		}
		spawnBundles(s, v, home, drafts, func(b being) parsedBundle {
			return parsedBundle{Name: entity.Name(b.name), Parent: entity.ChildOf(b.parent.ident()), UUID: b.uuid,
				Text: textOf(b.values[textKind]), Flat: flatOf(b.values[flatKind])}
		})
		return
	}
	for i := range drafts {
		drafts[i] = being{owner: owner, values: values{s.fresh(), s.fresh(), s.fresh(), 1}}
	}
	spawnBundles(s, v, home, drafts, func(b being) plainBundle {
		return plainBundle{Flat: flatOf(b.values[flatKind]), List: listOf(b.values[listKind]), Text: textOf(b.values[textKind])}
	})
}

func spawnBundles[B any](s *sim, v verdict, home *entity.Home, drafts []being, bundle func(being) B) {
	spawner, err := factories.NewSpawner[B](home)
	s.must(err)
	bundles := make([]B, len(drafts))
	for i, b := range drafts {
		bundles[i] = bundle(b)
	}
	s.create(v, func() (err error) {
		ids := make([]entity.ID, 1)
		if len(bundles) == 1 {
			ids[0], err = spawner.Spawn(bundles[0])
		} else {
			ids, err = spawner.SpawnAll(nil, bundles)
		}
		s.logf("spawn %d of %T: %v", len(bundles), bundles, ids[:min(len(ids), 4)])
		for i := 0; err == nil && i < len(drafts); i++ {
			s.born(ids[i], drafts[i])
		}
		return err
	})
}
