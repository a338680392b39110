package script

import (
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/diorama/diorama/factories/prefabs"
	"github.com/diorama/diorama/factories/tiled"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/system/render"
)

func (p *player) assets() fs.FS { return render.DisplayOf(p.game.World()).FS() }

// readPrefabs takes a mapping of prefabs, or a list of prefab files and such mappings.
func (p *player) readPrefabs(n yamlform.Node) error {
	items, err := n.Items()
	if err != nil {
		items = []yamlform.Node{n}
	}
	for _, item := range items {
		if file, err := item.Name(); err != nil {
			if err := p.catalog.ReadPrefabs(item); err != nil {
				return err
			}
		} else if err := p.catalog.LoadPrefabs(p.assets(), path.Clean(file)); err != nil {
			return item.Errorf("prefabs: %w", err)
		}
	}
	return nil
}

// readMap loads a scene's map, which must wait for the prefabs.
func (p *player) readMap(s *sceneSpec) (err error) {
	if !s.mapFile.Given() {
		return nil
	}
	file := path.Clean(s.mapFile.Text())
	if p.levels[file] == nil {
		if p.levels[file], err = tiled.Load(p.assets(), file, (*prefabs.Library)(p.catalog)); err != nil {
			return s.mapFile.Errorf("map: %w", err)
		}
	}
	s.level = p.levels[file]
	return nil
}

// declareMapNames lets steps name layers and objects, unless the script has given the name to something else.
func (p *player) declareMapNames() {
	for _, file := range slices.Sorted(maps.Keys(p.levels)) {
		for _, name := range p.levels[file].Summary().Names {
			if p.entities[name] == nil {
				p.entities[name] = &namedEntity{byGame: true}
			}
		}
	}
}

func (p *player) spawnMap(s *sceneSpec) error {
	if s.level == nil {
		return nil
	}
	home, err := p.game.Home(s.id)
	if err == nil {
		_, err = s.level.Spawn(home)
	}
	if err != nil {
		return s.mapFile.Errorf("map: %w", err)
	}
	return nil
}
