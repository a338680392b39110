package extract_test

import (
	"errors"
	"slices"
	"testing"
	"unsafe"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render/internal/extract"
	"github.com/diorama/diorama/transform"
)

// marker stands for a drawable component, and dimmed for one that halves the opacity of a tree.
type (
	marker struct{}
	dimmed struct{}
)

// newExtractor returns a game with the running scene "a", and an extractor that tracks that scene's markers.
func newExtractor(t *testing.T) (g *game.Game, x *extract.Extractor) {
	g = game.New()
	styles := extract.NewStyles(g.World(), func(id entity.ID, style *extract.Style, _ *extract.Styles) {
		if _, has := entity.Value[dimmed](g.World(), id); has {
			style.Alpha, style.Source = style.Alpha/2, id
		}
	})
	must.OK(t, g.AddScene(scene.New("a", scene.Systems(system.New("extract", func(c *system.Context) error {
		x = extract.New(c, styles, func(entity.ID) {})
		x.SetTrackers(extract.NewTracker[marker](c))
		return nil
	})))), g.ActivateScene("a"))
	return g, x
}

func at(x float32) transform.Transform2d { return transform.Transform2d{Position: [2]float32{x, 0}} }

func TestANodeIsOneCacheLine(t *testing.T) {
	if size := unsafe.Sizeof(extract.Node{}); size != 64 {
		t.Errorf("it has %d bytes", size)
	}
}

func TestTheStoreFollowsAnEntityFromSpawnToRemoval(t *testing.T) {
	g, x := newExtractor(t)
	parent := must.Get(g.AddEntity(dimmed{}))
	id := must.Get(g.Spawn("a", marker{}, at(10), entity.ChildOf(parent)))
	must.OK(t, g.Step(1))
	x.Sync(1, true)
	slot := x.Store.Find(id)
	if slot == 0 || x.Store.Infos[slot].StyleAncestor != parent || x.Styles.Of(id).Alpha != 0.5 {
		t.Fatalf("slot %d has %+v, and the style is %+v", slot, x.Store.Infos[slot], x.Styles.Of(id))
	}

	x.Store.Dirty = nil
	must.OK(t, entity.Set(g.World(), id, at(30)), g.Step(1))
	x.Sync(2, false)
	quarterBack := func() float32 {
		var pose renderdata.Affine
		x.Store.Pose(&pose, slot, 0.25)
		return pose.X
	}
	if got := quarterBack(); got != 25 || !slices.Contains(x.Store.Dirty, slot) {
		t.Errorf("after a move, X is %v and the dirty slots are %v", got, x.Store.Dirty)
	}
	if x.Store.Snap(id); quarterBack() != 30 {
		t.Error("it is interpolated after a snap")
	}

	x.Store.Dirty = nil
	must.OK(t, g.RemoveEntity(id))
	if x.Store.Find(id) != 0 || !slices.Contains(x.Store.Dirty, slot) {
		t.Errorf("after removal, its slot is %d and the dirty slots are %v", x.Store.Find(id), x.Store.Dirty)
	}
}

func TestATrackedComponentNeedsATransform(t *testing.T) {
	g, x := newExtractor(t)
	must.Get(g.Spawn("a", marker{}))
	if err := x.Errors.First(); !errors.Is(err, entity.ErrMissing) {
		t.Errorf("got %v, want %v", err, entity.ErrMissing)
	}
}

func TestAnAncestorStaysInTheSetUntilItsLastNodeLeaves(t *testing.T) {
	var set extract.AncestorSet
	for slot, id := range []entity.ID{0, 7, 7, 9} {
		set.Link(uint32(slot), id)
	}
	for slot, want := range [][]entity.ID{{7, 9}, {7, 9}, {9}, {}} {
		if set.Unlink(uint32(slot)); !slices.Equal(set.IDs, want) {
			t.Errorf("without slot %d it has %v, want %v", slot, set.IDs, want)
		}
	}
}
