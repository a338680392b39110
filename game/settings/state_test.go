package settings_test

import (
	"bytes"
	"errors"
	"reflect"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/game/settings"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/sound"
)

var devices = game.Setup(func(g *game.Game) error { return errors.Join(input.Install(g.Stage), sound.Install(g.Stage)) })

func bind(action string, controls ...input.Control) game.Option {
	return game.Setup(func(g *game.Game) error { return input.Of(g.World()).Bind(action, controls...) })
}

func TestOnlyThePlayersChangesToBindingsAreKept(t *testing.T) {
	m := newMachine(t, "")
	g := m.start(bind("dash", "Q"), settings.KeepBindings())
	change := func(g *game.Game) error {
		in := input.Of(g.World())
		b := in.Bindings()
		b.DeadZone, b.Axes = 0, b.Axes[:1]
		return errors.Join(in.SetBindings(b), in.Bind("fire"), in.Bind("jump", "K"), in.BindAxis("z", "jump", "dash"))
	}
	must.OK(t, change(g))
	const file = `{"bindings":{"Actions":{"fire":[],"jump":[{"Control":"K"}]},"Axes":{"y":null,"z":{"Negative":"jump","Positive":"dash"}},"DeadZone":0}}`
	if got := m.quit(g); got != file {
		t.Errorf("the file is %s", got)
	}

	updated := m.start(bind("dash", "E"), bind("map", "M"), settings.KeepBindings())
	want := game.New(bind("dash", "E"), bind("map", "M"), game.Setup(change))
	if got, want := input.Of(updated.World()).Bindings(), input.Of(want.World()).Bindings(); !reflect.DeepEqual(got, want) {
		t.Errorf("after an update the bindings are %v, want %v", got, want)
	}
}

func TestChosenVolumesAreKeptAndFadesAreNot(t *testing.T) {
	m := newMachine(t, "")
	g := m.start(devices, settings.KeepVolumes("music", "effects"))
	for _, e := range []sound.SetVolume{
		{Volume: 0.5}, {Group: "music"}, {Group: "effects", Fade: 1}, {Group: "ducked", Volume: 0.1}, {Name: "hum", Volume: 0.2},
	} {
		eventbus.Publish(g.EventBus(), e)
	}
	if got := m.quit(g); got != `{"volumes":{"master":0.5,"music":0}}` {
		t.Errorf("the file is %s", got)
	}
	mixer := sound.MixerOf(m.start(settings.KeepVolumes("music", "effects")).World())
	if got := [...]float32{mixer.Volume(""), mixer.Volume("music"), mixer.Volume("effects")}; got != [...]float32{0.5, 0, 1} {
		t.Errorf("the next run has the volumes %v", got)
	}
}

func TestInvalidBindingsAndVolumesAreReportedAndTheDefaultsStay(t *testing.T) {
	for content, report := range map[string]string{
		`{"bindings":{"Actions":{"jump":[{"Control":"Spcae"}]}}}`: "Spcae",
		`{"volumes":{"music":-1}}`:                                "music",
	} {
		m := newMachine(t, content)
		g := m.start(settings.KeepBindings(), settings.KeepVolumes("music"))
		m.quit(g)
		m.wantOneReport(report)
		if sound.MixerOf(g.World()).Volume("music") != 1 || !reflect.DeepEqual(input.Of(g.World()).Bindings(), input.Of(game.New().World()).Bindings()) {
			t.Errorf("%s: the defaults are gone", content)
		}
	}
}

func TestLoadsAndTheHashLeaveSettingsOut(t *testing.T) {
	g, bare := newMachine(t, "").start(devices, settings.KeepBindings(), settings.KeepVolumes()), game.New(game.Seed(1), devices)
	slot, snapshot := save.MemorySlot(), must.Get(g.Snapshot())
	must.OK(t, slot.Save(g), best.Set(g.World(), 7), g.Apply(bind("jump", "K")))
	eventbus.Publish(g.EventBus(), sound.SetVolume{Volume: 0.5})
	if g.Hash() != bare.Hash() {
		t.Error("settings changed the hash")
	}
	must.OK(t, slot.Load(g), g.Restore(snapshot), slot.Load(bare))
	if best.Get(g.World()) != 7 || sound.MixerOf(g.World()).Volume("") != 0.5 || best.Get(bare.World()) != 0 {
		t.Error("a save or a snapshot has the settings")
	}
}

// shown is what a menu has copied from the settings into the game's state.
type shown struct {
	Best, AtLoad int
	Volume       float32
}

// menu reads and writes settings in every tick.
var menu = game.Setup(func(g *game.Game) error {
	return g.Install(system.New("menu", func(c *system.Context) error {
		w := c.World()
		s := entity.Resource[shown](w)
		system.On(c, func(system.Restored) { s.AtLoad = best.Get(w) })
		system.On(c, func(e system.Computation) {
			s.Best, s.Volume = best.Get(w), sound.MixerOf(w).Volume("music")
			c.Fail(best.Set(w, s.Best+1))
			if e.Tick == 2 {
				eventbus.Publish(c.Bus(), sound.SetVolume{Group: "music", Volume: s.Volume / 2})
				c.Fail(input.Of(w).Bind("jump", "J"))
			}
		})
		return nil
	}))
})

func TestARecordingReplaysOnAnotherMachineAndLeavesItsSettingsAlone(t *testing.T) {
	const theirs = `{"best":900,"bindings":{"Actions":{"jump":[{"Control":"K"}]}},"volumes":{"music":0.75}}`
	opts := []game.Option{devices, settings.KeepBindings(), settings.KeepVolumes("music"), menu}
	for name, recorded := range map[string]string{"with settings": `{"best": 40, "volumes": {"music": 0.5}}`, "with none": ""} {
		m := newMachine(t, recorded)
		g, file, slot := m.start(opts...), new(bytes.Buffer), save.MemorySlot()
		must.OK(t, slot.Save(g), slot.Load(g))
		recorder := must.Get(save.Record(file, g))
		must.OK(t, g.Step(3), best.Set(g.World(), 70), g.Step(1))
		eventbus.Publish(g.EventBus(), sound.SetVolume{Group: "music", Volume: 0.125})
		must.OK(t, g.Step(1), slot.Load(g), g.Step(3), recorder.Stop())
		m.quit(g)

		m = newMachine(t, theirs)
		other := m.start(opts...)
		bindings := input.Of(other.World()).Bindings()
		if err := save.Replay(file, other); err != nil || other.Hash() != g.Hash() {
			t.Errorf("%s: the replay differs: %v", name, err)
		}
		w := other.World()
		if got := m.quit(other); got != theirs || best.Get(w) != 900 || sound.MixerOf(w).Volume("music") != 0.75 || !reflect.DeepEqual(input.Of(w).Bindings(), bindings) {
			t.Errorf("%s: the replay changed the player's settings; the file is %s", name, got)
		}
		if must.OK(t, best.Set(w, 901)); m.quit(other) == theirs {
			t.Errorf("%s: nothing is stored after a replay", name)
		}
	}
}

func TestTheEmptyGroupIsTheMasterVolume(t *testing.T) {
	g := newMachine(t, `{"volumes":{"master":0.5}}`).start(settings.KeepVolumes(""))
	if got := sound.MixerOf(g.World()).Volume(""); got != 0.5 {
		t.Errorf("the master volume is %v, want the stored 0.5", got)
	}
}
