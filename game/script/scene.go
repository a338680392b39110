package script

import (
	"io/fs"
	"path"

	"github.com/diorama/diorama/factories/prefabs"
	"github.com/diorama/diorama/factories/tiled"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render"
)

// sceneSpec is a scene that the script may name, with what a restart of it spawns.
type sceneSpec struct {
	id       string
	mapFile  yamlform.Name
	tiledMap *tiled.Map    // nil if it has no map
	listed   []*entitySpec // the listed entities that it owns, parents first
}

// readScene adds a scene and its systems to the game.
func (l *loader) readScene(n yamlform.Node) error {
	var keys struct {
		ID      yamlform.Name `key:"required"`
		Systems []yamlform.Name
		Map     yamlform.Name
	}
	if err := l.decoder.Decode(n, &keys); err != nil {
		return err
	}
	s := &sceneSpec{id: keys.ID.Text(), mapFile: keys.Map}
	populate := scene.Populate(func(*system.Context) error { return l.spawner.populate([]*sceneSpec{s}, s.listed) })
	if err := l.game.AddScene(scene.New(s.id, populate)); err != nil {
		return keys.ID.Errorf("%w", err)
	}
	// Listed entities exist before the first activation, which must not spawn them again.
	// So the scene's first Populate is used up now, while there is nothing to spawn.
	if err := l.game.RestartScene(s.id); err != nil {
		return keys.ID.Errorf("%w", err)
	}
	l.scenes[s.id], l.sceneOrder = s, append(l.sceneOrder, s)
	for _, name := range keys.Systems {
		addSystem, err := catalog.LookUp(l.systems, "system", name.Node)
		if err != nil {
			return err
		}
		if err := addSystem(l.game, s.id); err != nil {
			return name.Errorf("%w", err)
		}
	}
	return nil
}

func (l *loader) assets() fs.FS { return render.DisplayOf(l.game.World()).FS() }

// readPrefabs takes a mapping of prefabs, the name of a prefab file, or a list of either.
func (l *loader) readPrefabs(n yamlform.Node) error {
	items, err := n.Items()
	if err != nil {
		items = []yamlform.Node{n}
	}
	for _, item := range items {
		if file, notName := item.Name(); notName != nil {
			if err := l.catalog.ReadPrefabs(item); err != nil {
				return err
			}
		} else if err := l.catalog.LoadPrefabs(l.assets(), path.Clean(file)); err != nil {
			return item.Errorf("prefabs: %w", err)
		}
	}
	return nil
}

// readMap loads a scene's Tiled map. It runs after readPrefabs, since the map's classes name prefabs.
func (l *loader) readMap(s *sceneSpec) (err error) {
	if !s.mapFile.Given() {
		return nil
	}
	file := path.Clean(s.mapFile.Text())
	if l.tiledMaps[file] == nil {
		if l.tiledMaps[file], err = tiled.Load(l.assets(), file, (*prefabs.Library)(l.catalog)); err != nil {
			return s.mapFile.Errorf("map: %w", err)
		}
	}
	s.tiledMap = l.tiledMaps[file]
	return nil
}

// declareMapNames lets steps name the maps' layers and objects, unless the script has given the name to another entity.
func (l *loader) declareMapNames() {
	for _, m := range l.tiledMaps {
		for _, name := range m.Summary().Names {
			l.entities.declareIfNew(name, true)
		}
	}
}

// spawnMap spawns the scene's map, if it has one.
func (s *sceneSpec) spawnMap(g *game.Game) error {
	if s.tiledMap == nil {
		return nil
	}
	home, err := g.Home(s.id)
	if err == nil {
		_, err = s.tiledMap.Spawn(home)
	}
	if err != nil {
		return s.mapFile.Errorf("map: %w", err)
	}
	return nil
}
