package render_test

import (
	"bytes"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// following is a camera that covers half the way in each of the rig's ticks.
func following(target entity.ID) render.Camera2d {
	return render.Camera2d{Follow: target, Smoothing: 0.1}
}

// wantAfterTick checks an entity's X after one more tick.
func (r *rig) wantAfterTick(id entity.ID, x float32) {
	r.Helper()
	r.ok(r.Step(1))
	pose, _ := transform.Global(r.w, id)
	r.wantEqual("X", pose.Position2d()[0], x)
}

func TestASmoothedCameraStartsOnItsTarget(t *testing.T) {
	// started returns a hero at 100 and the camera that has caught up with it.
	started := func(r *rig) (hero, camera entity.ID) {
		hero = r.add(at(100, 0))
		camera = r.add(at(0, 0), following(hero))
		r.wantAfterTick(camera, 100)
		return hero, camera
	}
	runCases(t, map[string]func(*rig){
		"and is smoothed from then on, also towards another target": func(r *rig) {
			hero, camera := started(r)
			r.move(hero, 200, 0)
			r.wantAfterTick(camera, 150)
			entity.Get[render.Camera2d](r.w, camera).Follow = r.add(at(50, 0))
			r.wantAfterTick(camera, 100)
		},
		"when it is spawned in a tick": func(r *rig) {
			r.inNextTick(func(c *system.Context) { must.Get(c.Spawn(entity.Name("eye"), at(0, 0), following(r.add(at(100, 0))))) })
			r.ok(r.Step(1))
			camera, _ := r.w.Named("eye")
			r.wantAfterTick(camera, 100)
		},
		"when it first has one": func(r *rig) {
			camera := r.add(at(0, 0), following(0))
			r.ok(r.Step(3), entity.Set(r.w, camera, following(r.add(at(100, 0)))))
			r.wantAfterTick(camera, 100)
		},
		"after a restart": func(r *rig) {
			hero := must.Get(r.AddEntity(at(100, 0)))
			camera := must.Get(r.AddEntity(at(0, 0), following(hero)))
			r.ok(r.Enter("a", camera), r.Step(2), r.RestartScene("a"))
			r.move(hero, 900, 0)
			r.wantAfterTick(camera, 900)
		},
		"after both are transferred": func(r *rig) {
			hero, camera := started(r)
			r.ok(r.Transfer(hero, "a", "b"), r.Transfer(camera, "a", "b"), r.SwitchScene("a", "b"))
			r.move(hero, 900, 0)
			r.wantAfterTick(camera, 900)
		},
		"after the target's parent is transferred to its running scene": func(r *rig) {
			ship := must.Get(r.Spawn("b", at(100, 0)))
			camera := r.add(at(0, 0), following(must.Get(r.Spawn("b", at(0, 0), entity.ChildOf(ship)))))
			r.ok(r.Step(2), r.Transfer(ship, "b", "a"))
			r.move(ship, 900, 0)
			r.wantAfterTick(camera, 900)
		},
		"in the frames before and after its first tick": func(r *rig) {
			r.add(at(0, 0), following(r.add(at(5000, 0), numbered(1))))
			for range 5 {
				r.wantAt(halfTick/2+1, vec{})
			}
		},
		"after a snapshot or a save from before its first tick": func(r *rig) {
			camera := r.add(at(0, 0), following(r.add(at(100, 0))))
			var file bytes.Buffer
			before, loaded := must.Get(r.Snapshot()), newRig(r.TB)
			r.ok(save.Write(&file, r.Game), r.Step(1), r.Restore(before), save.Read(&file, loaded.Game))
			r.wantAfterTick(camera, 100)
			loaded.wantAfterTick(camera, 100)
		},
		"but not again after a restore, a pause or another scene's start": func(r *rig) {
			hero, camera := started(r)
			r.move(hero, 200, 0)
			r.ok(r.Restore(must.Get(r.Snapshot())), r.PushScene("b"), r.PopScene(), r.ActivateScene("b"))
			r.wantAfterTick(camera, 150)
		},
		"unless it is teleported, which the hash sees only in where it goes": func(r *rig) {
			camera := r.add(at(0, 0), following(r.add(at(100, 0))))
			hash := r.Hash()
			r.ok(render.Teleport(r.w, camera, vec{}))
			r.wantEqual("hash", r.Hash(), hash)
			r.wantAfterTick(camera, 50)
		},
		"and one that was put there is smoothed in its first tick": func(r *rig) {
			hero := r.add(at(100, 0))
			r.inNextTick(func(*system.Context) { r.move(hero, 200, 0) })
			r.wantAfterTick(r.add(at(100, 0), following(hero)), 150)
		},
		"and one that is removed first leaves nothing behind": func(r *rig) {
			camera := r.add(at(0, 0), following(0))
			r.wantEqual("waiting", render.StartingCameras(r.w), 1)
			r.ok(r.RemoveEntity(camera))
			r.wantEqual("waiting", render.StartingCameras(r.w), 0)
		},
	})
}

func TestAnEntityInSeveralRunningScenesAdvancesOnceATick(t *testing.T) {
	r := newRig(t)
	hero := r.add(at(0, 0), render.Sprite{}, render.SpriteSheet{}, render.Animation{Clips: []render.Clip{{Frames: []int{0, 1, 2, 3, 4, 5, 6}}}})
	camera := r.add(at(0, 0), following(hero))
	r.ok(r.AddScene(scene.New("c", scene.Systems(render.System()))))
	for _, id := range []string{"b", "c"} {
		r.ok(r.Enter(id, hero), r.Enter(id, camera), r.ActivateScene(id))
	}
	r.ok(r.Step(1))
	r.move(hero, 100, 0)
	before := must.Get(r.Snapshot())
	for range 2 { // the second time, the same tick again
		r.wantAfterTick(camera, 50)
		r.wantEqual("frame", entity.Get[render.SpriteSheet](r.w, hero).Frame, 1)
		r.ok(r.Restore(before))
	}
}

func TestAnIncompleteSetOfComponentsFailsTheGame(t *testing.T) {
	for want, components := range map[string][]any{
		"an Animation needs a SpriteSheet": {at(0, 0), render.Sprite{}, render.Animation{}},
		"a SpriteSheet needs a Sprite":     {at(0, 0), render.SpriteSheet{}},
		"a Camera2d needs a Transform2d":   {render.Camera2d{}},
		"a Camera3d needs a Transform3d":   {at(0, 0), render.Camera3d{}},
		"a Billboard needs a Transform3d":  {at(0, 0), numbered(1), render.Billboard{}},
	} {
		r := newRig(t)
		r.add(append(components, entity.Name("imp"))...)
		r.wantError(r.Step(1), system.ErrIncomplete, want, "imp")
	}
	r := newRig(t)
	r.add(in3d(0, 0, 0), following(r.add(at(9, 0))))
	r.wantError(r.Step(1), system.ErrIncomplete, "a Camera2d that follows needs a Transform2d")
}

func TestRemovingAnEntityDoesNotAdvanceItsBatchTwice(t *testing.T) {
	r := newRig(t)
	clip := func(once bool, frames ...int) render.Animation {
		return render.Animation{Clips: []render.Clip{{Frames: frames, Once: once}}}
	}
	victim, hero := r.add(at(0, 0), render.Sprite{}, render.SpriteSheet{}, clip(false, 0)), r.add(at(0, 0), render.Sprite{}, render.SpriteSheet{}, clip(false, 0, 1, 2, 3))
	r.ok(r.Enter("b", victim), r.Enter("b", hero), r.ActivateScene("b"))
	for _, more := range []any{render.YSort{}, render.Opacity{}, render.Visibility{}, render.Parallax{}} { // one of these archetypes comes before the hero's
		must.Get(r.Spawn("b", at(0, 0), render.Sprite{}, render.SpriteSheet{}, clip(true, 0), more))
	}
	eventbus.Subscribe(r.EventBus(), func(render.AnimationFinished) { r.ok(r.RemoveEntity(victim)) }, eventbus.Once())
	r.ok(r.Step(2))
	r.wantEqual("victim alive", r.w.Alive(victim), false)
	r.wantEqual("frame", entity.Get[render.SpriteSheet](r.w, hero).Frame, 1)
}
