package mirror_test

import (
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/mirror"
)

func TestAnEntityInTwoRunningScenesIsPulledOnce(t *testing.T) {
	type (
		raft     struct{}
		distance int
	)
	drift := system.New("drift", func(c *system.Context) error {
		object := new(distance)
		mirror.New(c, mirror.Bridge[raft, distance, *distance]{
			Create: func(entity.ID, raft, distance) (*distance, error) { return object, nil },
			Push:   func(o *distance, d distance) { *o = d },
			Step:   func(float32) { *object++ },
			Pull:   func(o *distance, _ distance) distance { return *o },
		})
		return nil
	})
	g := game.New()
	id, err := g.AddEntity(raft{}, distance(0))
	for _, s := range []string{"east", "west"} {
		must.OK(t, err, g.AddScene(scene.New(s, scene.Systems(drift))), g.Enter(s, id), g.ActivateScene(s))
	}
	must.OK(t, g.Step(10))
	if got, _ := entity.Value[distance](g.World(), id); got != 10 {
		t.Errorf("10 ticks took it %d", got)
	}
}
