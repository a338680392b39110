package render_test

import (
	"cmp"
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

func TestOrder(t *testing.T) {
	runCases(t, map[string]func(*rig){
		"no layer is clipped by a camera on a layer of its own": func(r *rig) {
			r.add(at(0, 0), numbered(3), transform.DrawLayer(5000))
			r.add(at(0, 0), numbered(1), transform.DrawLayer(-5))
			r.add(at(0, 0), numbered(2))
			player := r.add(at(0, 0), transform.DrawLayer(10))
			camera := r.add(at(0, 0), render.Camera2d{}, entity.ChildOf(player))
			for _, zoom := range []float32{1, 0.01, 40} {
				entity.Get[render.Camera2d](r.w, camera).Zoom = optional.Of(zoom)
				r.wantOrder(oneTick, 1, 2, 3)
			}
		},
		"a removal and a new component leave the rest in place": func(r *rig) {
			var ids []entity.ID
			var want []int
			for n := range 20 {
				ids, want = append(ids, r.add(at(0, 0), numbered(n))), append(want, n)
			}
			r.wantOrder(0, want...)
			r.ok(r.RemoveEntity(ids[2]), entity.Set(r.w, ids[4], motion.Velocity{}))
			r.add(at(0, 0), numbered(20))
			r.wantOrder(oneTick, append(slices.Delete(want, 2, 3), 20)...)
		},
		"scenes come before layers, whenever they start": func(r *rig) {
			r.add(at(0, 0), numbered(1), transform.DrawLayer(9))
			_, err := r.Spawn("b", at(0, 0), numbered(2))
			r.ok(err, r.SwitchScene("a", "b"))
			r.wantOrder(0, 2)
			r.ok(r.ActivateScene("a"))
			r.wantOrder(0, 1, 2)
			r.ok(r.DeactivateScene("a"), r.DeactivateScene("b"))
			r.wantOrder(0)
		},
		"a YSort with no transform is at its parent's Y": func(r *rig) {
			group := r.add(render.YSort{}, entity.ChildOf(r.add(at(0, 50))))
			r.add(at(0, 25), numbered(2), render.YSort{})
			r.add(at(0, -99), numbered(1), entity.ChildOf(group))
			r.wantOrder(0, 1, 2)
		},
		"a character and its hat pass a tree as one": func(r *rig) {
			hero := r.add(at(0, 0), numbered(1), render.YSort{})
			r.add(at(0, 25), numbered(2), render.YSort{Offset: -20})
			r.add(at(0, 30), numbered(3), entity.ChildOf(hero))
			r.add(at(0, -99), numbered(4))
			r.wantOrder(0, 4, 2, 1, 3)
			r.move(hero, 0, 5)
			r.wantOrder(oneTick, 4, 1, 3, 2)
			r.move(hero, 0, 6)
			r.wantOrder(oneTick, 4, 1, 3, 2)
		},
		"OnDraw comes over its layer, in either space": func(r *rig) {
			square := func(n int) func(*render.Pen) {
				return func(pen *render.Pen) {
					pic, err := pen.Display().Picture("ruler.png")
					pen.Fail(err)
					pen.Picture(pic, render.Rect{Min: vec{0, 0}, Max: vec{20, 20}}, numbered(n).Tint)
				}
			}
			r.ok(r.AddSystem("a", system.New("extras", func(c *system.Context) error {
				render.OnDraw(c, 7, render.Screen, square(4))
				render.OnDraw(c, 0, render.World, square(2))
				return nil
			})))
			r.add(at(100, 0), render.Camera2d{Zoom: optional.Of(2)})
			r.add(at(100, 0), numbered(3), transform.DrawLayer(0.5))
			r.add(at(100, 0), numbered(1))
			r.wantOrder(0, 1, 2, 3, 4)
			r.wantAt(0, vec{}, vec{-180, 20}, vec{}, vec{10, 10})
			r.ok(r.EnableSystem("a", "extras", false))
			r.wantOrder(0, 1, 3)
		},
		"an entity is drawn only while it is registered": func(r *rig) {
			id, err := r.AddEntity(factories.Sprite2dBundle{Sprite: numbered(1)})
			r.wantOrder(0)
			r.ok(err, r.RegisterEntity("a", "render", id))
			r.wantOrder(0, 1)
			r.ok(r.DeregisterEntity("a", render.Name, id))
			r.wantOrder(0)
		},
	})
}

func TestManySpritesSortByYAsAFewDo(t *testing.T) {
	r, random := newRig(t), rand.New(rand.NewPCG(1, 2))
	ids, ys, want := make([]entity.ID, 3000), make([]float32, 3000), make([]int, 3000)
	for n := range ids {
		ids[n] = r.add(at(0, 0), numbered(n), render.YSort{}, transform.DrawLayer(n%3-1))
	}
	for _, moves := range []int{0, 3000, 5, 400} {
		for range moves {
			n := random.IntN(len(ids))
			ys[n] = float32(random.IntN(800)-400) / 3
			r.move(ids[n], 0, ys[n])
		}
		for n := range want {
			want[n] = n
		}
		slices.SortStableFunc(want, func(a, b int) int { return cmp.Or(a%3-b%3, cmp.Compare(ys[b], ys[a])) })
		r.wantOrder(oneTick, want...)
	}
}

// There are enough roots for their Ys to be read on several cores.
func TestManyYSortsWithNoTransformTakeTheirParentsYs(t *testing.T) {
	r, want := newRig(t), make([]int, 9000)
	for n := range want {
		want[len(want)-1-n] = n
		root := r.add(render.YSort{}, entity.ChildOf(r.add(at(0, float32(n)/32))))
		r.add(at(0, 0), numbered(n), entity.ChildOf(root))
	}
	r.wantOrder(0, want...)
}

// A dormant shape still refers to its dead parent when it moves, and a new entity has taken that parent's index.
func TestAnAncestorIsNotMistakenForTheDeadOneWhoseIndexItHas(t *testing.T) {
	reuseIndex := func(r *rig, component any) (replacement entity.ID) {
		parent := r.add(at(0, 0), component)
		far := r.add(at(9000, 0), render.Shape{Size: optional.XY(10, 10)}, entity.ChildOf(parent))
		r.wantOrder(0)
		r.ok(r.w.SetParent(far, 0), r.RemoveEntity(parent))
		r.move(far, 8000, 0)
		replacement = r.add(at(0, 50), component)
		r.wantEqual("the index", replacement.Index(), parent.Index())
		return replacement
	}
	runCases(t, map[string]func(*rig){
		"it hides its children": func(r *rig) {
			r.add(at(0, 0), numbered(1), entity.ChildOf(reuseIndex(r, render.Visibility{Hidden: true})))
			r.wantOrder(0)
			r.wantOrder(0)
		},
		"it gives them their Y": func(r *rig) {
			r.add(at(0, 0), numbered(1), entity.ChildOf(reuseIndex(r, render.YSort{})))
			r.add(at(0, 25), numbered(2), render.YSort{})
			r.wantOrder(0, 1, 2)
		},
	})
}

func TestAPushedSceneIsDrawnOverThoseThatItPaused(t *testing.T) {
	r := newRig(t)
	for i, id := range []string{"a", "b", "c", "d"} {
		if i > 1 {
			r.ok(r.AddScene(scene.New(id, scene.Systems(render.System()))))
		}
		_, err := r.Spawn(id, at(0, 0), numbered(i+1))
		r.ok(err)
	}
	r.ok(r.SwitchScene("a", "d"), r.PushScene("c"))
	r.wantOrder(0, 4, 3)
	r.ok(r.PushScene("b"), r.ActivateScene("a"))
	r.wantOrder(0, 4, 3, 1, 2)

	r.d.Resolution = image.Pt(1000, 1000) // the black bars stay on top
	r.wantOrder(0, 4, 3, 1, 2, 0, 0)
	r.d.Resolution = image.Point{}

	r.ok(r.PopScene())
	r.wantOrder(0, 4, 1, 3)
	r.ok(r.PopScene())
	r.wantOrder(0, 1, 4)
}
