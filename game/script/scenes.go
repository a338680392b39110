package script

import (
	"github.com/diorama/diorama/internal/yamlform"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
)

// sceneSpec is a scene of the script.
type sceneSpec struct {
	systems map[string]bool
	listed  []*entitySpec // those that it owns, parents first
}

// populated is a scene's state: whether its listed entities have been made since
// it last started. They exist before the first activation, so Populate must tell
// that call from a restart, which zeroes this.
type populated struct{ Done bool }

func (p *player) readScene(n yamlform.Node) error {
	var spec struct {
		ID      yamlform.Name `key:"required"`
		Systems []yamlform.Name
	}
	if err := p.checker.Decode(n, &spec); err != nil {
		return err
	}
	id := spec.ID.Text()
	s := &sceneSpec{systems: map[string]bool{}}
	populate := scene.Populate(func(c *system.Context) error {
		state := system.State[populated](c)
		if state.Done {
			return nil
		}
		state.Done = true
		return p.create(s.listed)
	})
	if err := p.game.AddScene(scene.New(id, populate)); err != nil {
		return spec.ID.Errorf("%w", err)
	}
	p.scenes[id] = s
	for _, name := range spec.Systems {
		add, err := lookUp(p.systems, "system", name.Node)
		if err != nil {
			return err
		}
		if err := add(p.game, id); err != nil {
			return name.Errorf("%w", err)
		}
		s.systems[name.Text()] = true
	}
	return p.game.AddSystem(id, system.New("(script)", func(c *system.Context) error {
		system.State[populated](c).Done = true
		return nil
	}))
}

// checkSystem checks that a scene, whose own name has been checked, lists a system.
func (p *player) checkSystem(id sceneName, name yamlform.Name) error {
	if p.lenient {
		return nil
	}
	_, err := lookUp(p.scenes[string(id)].systems, "system", name.Node)
	if err != nil && p.systems[name.Text()] != nil {
		return name.Errorf("scene %q does not list the system %q", id, name.Text())
	}
	return err
}
