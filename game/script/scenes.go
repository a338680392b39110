package script

import (
	"github.com/diorama/diorama/factories/tiled"
	"github.com/diorama/diorama/internal/bridge"
	"github.com/diorama/diorama/internal/codec/catalog"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// sceneSpec is a scene of the script.
type sceneSpec struct {
	id      string
	mapFile yamlform.Name
	level   *tiled.Map    // nil if it has no map
	listed  []*entitySpec // those that it owns, parents first
}

// learnScenes lets the script name the scenes that a Setup has added.
func (p *player) learnScenes() {
	for _, s := range bridge.Of(p.game.World()).Host.Scenes() {
		p.scenes[s.Name] = &sceneSpec{id: s.Name}
	}
}

func (p *player) readScene(n yamlform.Node) error {
	var spec struct {
		ID      yamlform.Name `key:"required"`
		Systems []yamlform.Name
		Map     yamlform.Name
	}
	if err := p.checker.Decode(n, &spec); err != nil {
		return err
	}
	id := spec.ID.Text()
	s := &sceneSpec{id: id, mapFile: spec.Map}
	populate := scene.Populate(func(*system.Context) error {
		if err := p.spawnMap(s); err != nil {
			return err
		}
		return p.create(s.listed)
	})
	if err := p.game.AddScene(scene.New(id, populate)); err != nil {
		return spec.ID.Errorf("%w", err)
	}
	// Listed entities exist before the first activation, which must not make them again.
	// So the scene uses up its first Populate now, while it lists none.
	if err := p.game.RestartScene(id); err != nil {
		return spec.ID.Errorf("%w", err)
	}
	p.scenes[id], p.sceneList = s, append(p.sceneList, s)
	for _, name := range spec.Systems {
		add, err := catalog.LookUp(p.systems, "system", name.Node)
		if err != nil {
			return err
		}
		if err := add(p.game, id); err != nil {
			return name.Errorf("%w", err)
		}
	}
	return nil
}

// checkSystem checks that a scene, whose own name has been checked, lists a system.
func (p *player) checkSystem(id sceneName, name yamlform.Name) error {
	if p.mustFail || p.game.HasSystem(string(id), name.Text()) {
		return nil
	}
	if _, err := catalog.LookUp(p.systems, "system", name.Node); err != nil {
		return err
	}
	return name.Errorf("scene %q does not list the system %q", id, name.Text())
}
