package save_test

import (
	"io"
	"math"
	"math/big"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/transform"
)

// gameWith returns a game that has one entity, with the given components.
func gameWith(t *testing.T, components ...any) (*game.Game, entity.ID) {
	g := game.New()
	return g, add(t, g, components...)
}

// Huge writes itself, as a type with Clone may.
type Huge struct{ n any }

func (h Huge) Clone() Huge                    { return Huge{new(big.Int).Set(h.n.(*big.Int))} }
func (h Huge) MarshalBinary() ([]byte, error) { return h.n.(*big.Int).GobEncode() }
func (h *Huge) UnmarshalBinary(b []byte) error {
	n := new(big.Int)
	h.n = n
	return n.GobDecode(b)
}

type (
	Nest []Nest
	Lamp struct {
		Lit    bool
		Driver *int `entity:"shared"`
	}
	Torch struct {
		Lit    bool
		Driver *int `entity:"shared" save:"-"`
	}
	Sneak struct {
		Gold int `save:"-"`
	}
	// Web's Clone is right only if its fields are empty, which the tests of saving do not mind.
	Web struct {
		A, B  *int
		Cells []int
		Any   any
		Self  *Web
	}
)

func (w Web) Clone() Web { return w }

func TestValuesComeBackBitForBit(t *testing.T) {
	for _, value := range []any{
		relic(5), Relic{}, Marker{}, Tagged[Tagged[string]]{Tagged[string]{"\xff\x00"}}, Nest{{}, nil, {{}}},
		transform.Transform2d{Rotation: transform.Degrees(33), Scale: transform.Scaled(0, -1)},
		Tagged[map[[2]int]map[bool]Marker]{map[[2]int]map[bool]Marker{{1, 2}: {true: {}}, {0, 3}: nil, {}: {}}},
		Tagged[[]uint64]{[]uint64{math.MaxUint64}}, Tagged[[40][]string]{[40][]string{39: {"x"}}}, Tagged[complex128]{1 - 3i},
		Huge{big.NewInt(-77)}, Lamp{Lit: true}, Web{A: new(3)}, []byte("unnamed"),
		Tagged[[]Marker]{make([]Marker, 3)},
	} {
		t.Run(reflect.TypeOf(value).String(), func(t *testing.T) {
			g, id := gameWith(t, value)
			add(t, g, value)
			if web := entity.Get[Web](g.World(), id); web != nil {
				web.A = new(3)
			}
			loaded := game.New(game.Types(value))
			must.OK(t, g.Step(1), load(saved(t, g), loaded))
			if got := loaded.World().Components(id); !reflect.DeepEqual(got, g.World().Components(id)) {
				t.Errorf("got %#v", got)
			}
			sameFuture(t, g, loaded, 0)
		})
	}
}

func TestNegativeZeroNaNAndOffsetsSurvive(t *testing.T) {
	type odd struct {
		Zero, NaN float32
		When      time.Time
	}
	when := time.Date(2001, 2, 3, 4, 5, 6, 7, time.FixedZone("", 5*3600+1800))
	g, id := gameWith(t, odd{math.Float32frombits(1 << 31), math.Float32frombits(0x7fc00123), when})
	loaded := game.New(game.Types(odd{}))
	must.OK(t, load(saved(t, g), loaded))
	got, _ := entity.Value[odd](loaded.World(), id)
	if math.Float32bits(got.Zero) != 1<<31 || math.Float32bits(got.NaN) != 0x7fc00123 || got.When.Format(time.RFC3339Nano) != when.Format(time.RFC3339Nano) {
		t.Errorf("got %v", got)
	}
}

func TestWhatAFileCannotHoldIsRefused(t *testing.T) {
	web := func(tangle func(*Web)) func(*game.Game) {
		return func(g *game.Game) { tangle(entity.Get[Web](g.World(), add(t, g, Web{}))) }
	}
	twin := func() any {
		type Health struct{}
		return Health{}
	}
	for _, c := range []struct {
		name, says string
		spoil      func(*game.Game)
	}{
		{"a shared field in use", "Lamp.Driver", func(g *game.Game) { add(t, g, Lamp{Driver: new(1)}) }},
		{"state that is tagged out", "Sneak.Gold", func(g *game.Game) { add(t, g, Sneak{}) }},
		{"an interface", "field Any", web(func(w *Web) { w.Any = 1 })},
		{"two pointers to one value", "same memory", web(func(w *Web) { w.A = new(1); w.B = w.A })},
		{"a pointer into a slice", "same memory", web(func(w *Web) { w.Cells = []int{1, 2}; w.A = &w.Cells[1] })},
		{"a cycle", "same memory", web(func(w *Web) { w.Self = w })},
		{"a slice within itself", "too deep", func(g *game.Game) {
			nest := entity.Get[Nest](g.World(), add(t, g, Nest{nil}))
			(*nest)[0] = *nest
		}},
		{"a resource with a pointer", "pointer", func(g *game.Game) { entity.Resource[Tagged[*int]](g.World()).Value = new(1) }},
		{"two types of one name", "two types", func(g *game.Game) { add(t, g, Health{}, twin()) }},
		{"a posted event", "posted event", func(g *game.Game) { must.OK(t, postFromHandler(g, Lamp{Driver: new(1)})) }},
	} {
		t.Run(c.name, func(t *testing.T) {
			g := game.New()
			c.spoil(g)
			wantError(t, save.Write(io.Discard, g), save.ErrUnsavable, c.says)
		})
	}
}

func TestASharedFieldCanBeLeftOutOnPurpose(t *testing.T) {
	g, id := gameWith(t, Torch{true, new(1)})
	must.OK(t, load(saved(t, g), g))
	if got, _ := entity.Value[Torch](g.World(), id); got != (Torch{Lit: true}) {
		t.Errorf("got %v", got)
	}
}

func TestAnUnmetTypeIsNamedWithItsRemedy(t *testing.T) {
	for name, use := range map[string]func(*game.Game){
		"component":    func(g *game.Game) { add(t, g, Health{}) },
		"resource":     func(g *game.Game) { entity.Resource[Health](g.World()).Max = 1 },
		"posted event": func(g *game.Game) { must.OK(t, postFromHandler(g, Health{})) },
	} {
		t.Run(name, func(t *testing.T) {
			g, knowing := game.New(), game.New(game.Types(Health{}))
			use(g)
			wantRefusal(t, saved(t, g), game.New(), nil, save.ErrMismatch, name, here+"Health", "game.Types")
			must.OK(t, load(saved(t, g), knowing))
			sameFuture(t, g, knowing, 1)
		})
	}
}

// Hero is the first version of a component. The cases below are later ones.
type Hero struct {
	HP    int32
	Name  string
	Speed float32
	Items []Item
	level uint8
}

type Item struct{ Kind string }

// upgraded loads a saved Hero into a game whose Hero is a T.
func upgraded[T any](t *testing.T, opts ...save.Option) (T, error) {
	g, id := gameWith(t, Hero{300, "7", 1.5, []Item{{"12"}}, 9})
	later := game.New()
	before := later.Hash()
	err := load(saved(t, g), later, append(opts, save.Rename[T](here+"Hero"))...)
	if err != nil && later.Hash() != before {
		t.Error("the refused load changed the game")
	}
	got, _ := entity.Value[T](later.World(), id)
	return got, err
}

func wantUpgrade[T any](t *testing.T, want T, opts ...save.Option) {
	t.Helper()
	if got, err := upgraded[T](t, opts...); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}

func wantNoUpgrade[T any](t *testing.T, opts []save.Option, phrases ...string) {
	t.Helper()
	_, err := upgraded[T](t, opts...)
	wantError(t, err, save.ErrMismatch, phrases...)
}

func TestTypesThatHaveChanged(t *testing.T) {
	rest := save.Drop(here+"Hero.Name", here+"Hero.Speed", here+"Hero.Items", here+"Hero.level")
	t.Run("fields are added, reordered and widened", func(t *testing.T) {
		type item struct {
			Worn bool
			Kind string
		}
		type hero struct {
			level int
			Mana  int
			Items []item
			Speed float64
			Name  string
			HP    uint16
		}
		wantUpgrade(t, hero{9, 0, []item{{false, "12"}}, 1.5, "7", 300})
	})
	t.Run("a field is renamed", func(t *testing.T) {
		type hero struct {
			Health int32 `save:"HP"`
		}
		wantUpgrade(t, hero{300}, rest)
	})
	t.Run("an unexported field is gone", func(t *testing.T) {
		type hero struct{ HP int32 }
		some := save.Drop(here+"Hero.Name", here+"Hero.Speed", here+"Hero.Items")
		wantNoUpgrade[hero](t, []save.Option{some}, `save.Drop("`+here+`Hero.level")`)
	})
	t.Run("a number does not fit", func(t *testing.T) {
		wantNoUpgrade[struct{ HP int8 }](t, []save.Option{rest}, "field HP", "300 does not fit in int8")
	})
	t.Run("a field is retyped", func(t *testing.T) {
		type hero struct{ HP string }
		wantNoUpgrade[hero](t, []save.Option{rest}, "field HP", "save.Migrate")
		wantUpgrade(t, hero{"300/9"}, save.Migrate(here+"Hero", func(old Hero) (hero, error) {
			return hero{strconv.Itoa(int(old.HP)) + "/" + strconv.Itoa(int(old.level))}, nil
		}))
	})
	t.Run("a type within is retyped", func(t *testing.T) {
		type item struct{ Kind int }
		type hero struct{ Items []item }
		wantUpgrade(t, hero{[]item{{12}}}, save.Drop(here+"Hero.Name", here+"Hero.Speed", here+"Hero.HP", here+"Hero.level"),
			save.Migrate(here+"Item", func(old Item) (item, error) {
				kind, err := strconv.Atoi(old.Kind)
				return item{kind}, err
			}))
	})
	t.Run("a migration fails", func(t *testing.T) {
		wantNoUpgrade[Marker](t, []save.Option{save.Migrate(here+"Hero", func(Hero) (Marker, error) { return Marker{}, errBroken })}, "broken")
	})
	t.Run("a migration leaves the present version alone", func(t *testing.T) {
		wantUpgrade(t, Hero{300, "7", 1.5, []Item{{"12"}}, 9},
			save.Migrate(here+"Hero", func(Hero) (Hero, error) { return Hero{}, errBroken }),
			save.Migrate(here+"Hero", func(struct{ HP int32 }) (Hero, error) { return Hero{}, errBroken }))
	})
}

func TestDroppedAndMigratedComponentsRegroupTheirEntities(t *testing.T) {
	g, a := gameWith(t, Health{1, 1}, Marker{})
	b, c := add(t, g, Health{2, 2}), add(t, g, Item{"x"})
	later := game.New(game.Types(Health{}))
	place := save.Migrate(here+"Item", func(Item) (pose transform.Transform2d, _ error) {
		pose.Position[0] = 4
		return pose, nil
	})
	must.OK(t, load(saved(t, g), later, save.Drop(here+"Marker"), place), load(saved(t, later), later))
	at, _ := entity.Value[transform.GlobalTransform](later.World(), c)
	got := []any{later.World().Components(a), later.World().Components(b), at.Position2d().X()}
	if want := []any{[]any{Health{1, 1}}, []any{Health{2, 2}}, float32(4)}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	wantRefusal(t, saved(t, g), later, []save.Option{place, save.Migrate(here+"Marker", func(Marker) (Health, error) { return Health{}, nil })},
		save.ErrMismatch, "twice")
}

func TestAMovedPackageIsFoundAgain(t *testing.T) {
	g, _ := gameWith(t, Tagged[Health]{Health{1, 2}})
	now := strings.TrimSuffix(here, ".")
	old, err := save.Forge(saved(t, g), func(b *save.Block, _ *[]byte) {
		for i := range b.Types {
			b.Types[i].Name = strings.ReplaceAll(b.Types[i].Name, now, "main")
		}
	})
	must.OK(t, err)
	later := game.New(game.Types(Tagged[Health]{}))
	wantRefusal(t, old, later, nil, save.ErrMismatch, "main.Tagged[main.Health]", "save.Move")
	must.OK(t, load(old, later, save.Move("main", now)))
	sameFuture(t, g, later, 1)
}
