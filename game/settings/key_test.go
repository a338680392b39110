package settings_test

import (
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/settings"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/input"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
)

func TestPublicValueTypesOutliveTheProcess(t *testing.T) {
	type values struct {
		Color, Clear, NoColor render.Color
		Zero, Unset           optional.Float
		Int                   optional.Int
		Bits                  optional.Bits
		Vec                   optional.Vec2
		Bindings              input.Bindings
		Large                 uint64
		When                  time.Time
		Name                  string
	}
	m := newMachine(t, "")
	g, key := m.start(), settings.NewKey("all", values{NoColor: render.RGB(1, 2, 3), Unset: optional.Of(1), Vec: optional.XY(5, 6)})
	want := values{
		Color: render.RGB(255, 128, 0), Clear: render.RGBA(0, 0, 0, 0), Zero: optional.Of(0), Int: optional.OfInt(-3), Bits: optional.OfBits(0),
		Vec: optional.XY(0, 0.1), Bindings: input.Of(g.World()).Bindings(), Large: math.MaxUint64, When: time.Unix(1e9, 0).UTC(), Name: "<Zoë>",
	}
	must.OK(t, key.Set(g.World(), want))
	m.quit(g)
	if got := key.Get(m.start().World()); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestATypeCanGainAndLoseFields(t *testing.T) {
	type score struct{ Points int }
	type video struct{ Scale, Gamma int }
	type options struct {
		Video  video
		Scores []score
		Stars  map[string]int
	}
	key := settings.NewKey("o", options{Video: video{1, 7}, Scores: []score{{100}}})
	m := newMachine(t, `{"later": [1], "o": {"video": {"Scale": 3, "HDR": true}, "Pet": "fox",
		"Scores": [{"Points": 5, "Day": 1}, {"Day": 2}], "Stars": {"a": 1, "b": 2}}}`)
	g := m.start()
	o := key.Get(g.World())
	if want := (options{video{3, 7}, []score{{5}, {0}}, map[string]int{"a": 1, "b": 2}}); !reflect.DeepEqual(o, want) {
		t.Errorf("got %+v, want %+v", o, want)
	}
	o.Video.Scale, o.Scores = 4, []score{{9}, o.Scores[0]}
	delete(o.Stars, "a")
	must.OK(t, key.Set(g.World(), o))
	const want = `{"later":[1],"o":{"Pet":"fox","Scores":[{"Points":9},{"Day":1,"Points":5}],"Stars":{"b":2},"Video":{"Gamma":7,"HDR":true,"Scale":4}}}`
	if got := m.quit(g); got != want || m.reports != nil {
		t.Errorf("the file is %s, and the reports %v", got, m.reports)
	}
}

func TestANullIsTheDefaultUnlessTheTypeHasOne(t *testing.T) {
	type audio struct {
		Volume float32
		Limit  optional.Float
	}
	w := newMachine(t, `{"audio": {"Volume": null, "Limit": null}, "lives": null}`).start().World()
	if got := settings.NewKey("audio", audio{0.5, optional.Of(2)}).Get(w); got != (audio{Volume: 0.5}) || settings.NewKey("lives", 3).Get(w) != 3 {
		t.Errorf("got %+v, or not 3 lives", got)
	}
}

func TestGetReturnsACopyAndAllocatesNothingElse(t *testing.T) {
	w, list := game.New().World(), settings.NewKey("list", []int{1})
	must.OK(t, best.Set(w, 3))
	if list.Get(w)[0] = 2; list.Get(w)[0] != 1 {
		t.Error("editing a result changed the setting")
	}
	if allocs := testing.AllocsPerRun(10, func() { best.Get(w) }); allocs != 0 {
		t.Errorf("Get allocates %v times", allocs)
	}
}

func TestWhatCannotBeStoredIsRefused(t *testing.T) {
	w := game.New().World()
	number, text := settings.NewKey("number", 1.0), settings.NewKey("text", "")
	for want, err := range map[string]error{
		"NaN":     number.Set(w, math.NaN()),
		"limit":   text.Set(w, strings.Repeat("x", settings.MaxBytes)),
		"name":    settings.NewKey("", 0).Set(w, 1),
		"func":    settings.NewKey("f", func() {}).Set(w, nil),
		"a-z":     game.New(settings.Open("../up")).Err(),
		"Windows": game.New(settings.Open("aux")).Err(),
		"before":  game.New(settings.KeepBindings(), settings.Open("cave")).Err(),
		"master":  game.New(settings.KeepVolumes("master")).Err(),
	} {
		if !errors.Is(err, game.ErrArgument) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want ErrArgument with %q", err, want)
		}
	}
	if number.Get(w) != 1 || text.Get(w) != "" {
		t.Error("a refused value was kept")
	}
}

func BenchmarkKey(b *testing.B) {
	b.Setenv("XDG_CONFIG_HOME", b.TempDir())
	b.Setenv("HOME", b.TempDir())
	b.Setenv("AppData", b.TempDir())
	w := game.New(settings.Open("cave")).World()
	b.Run("Set", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			must.OK(b, best.Set(w, i))
		}
	})
	b.Run("Get", func(b *testing.B) {
		for b.Loop() {
			best.Get(w)
		}
	})
	must.OK(b, settings.Flush(w))
}
