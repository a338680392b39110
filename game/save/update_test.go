package save_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/must"
)

// Diary has MarshalBinary and UnmarshalBinary only by way of its time.
type Diary struct {
	time.Time
	Pages []string
}

func (d Diary) Clone() Diary { return Diary{d.Time, slices.Clone(d.Pages)} }

func TestAnEmbeddedMarshalerDoesNotHideTheOtherFields(t *testing.T) {
	want := Diary{time.Unix(9, 0).UTC(), []string{"rain"}}
	g, id := gameWith(t, want)
	loaded := game.New(game.Types(Diary{}))
	must.OK(t, load(saved(t, g), loaded))
	if got, _ := entity.Value[Diary](loaded.World(), id); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v with the pages %v", got, got.Pages)
	}
}

func TestDropTakesOnlyWhatTheGameCannotRead(t *testing.T) {
	t.Run("a field or a type that has come back is kept", func(t *testing.T) {
		g, _ := gameWith(t, Health{1, 2}, Marker{})
		loaded := game.New(game.Types(Health{}, Marker{}))
		must.OK(t, load(saved(t, g), loaded, save.Drop(here+"Health.Max", here+"Marker")))
		sameFuture(t, g, loaded, 0)
	})
	t.Run("a retyped field is dropped", func(t *testing.T) {
		type hero struct {
			HP   int32
			Name []int
		}
		wantUpgrade(t, hero{HP: 300}, save.Drop(here+"Hero.HP", here+"Hero.Name", here+"Hero.Speed", here+"Hero.Items", here+"Hero.level"))
	})
	t.Run("a type whose name has gone to another is dropped", func(t *testing.T) {
		g, id := gameWith(t, Item{"x"})
		type Item struct{ Weight int }
		later := game.New(game.Types(Item{}))
		must.OK(t, load(saved(t, g), later, save.Drop(here+"Item")))
		if got := later.World().Components(id); len(got) != 0 {
			t.Errorf("got %v", got)
		}
	})
}

func TestAPackageMayBeSplit(t *testing.T) {
	g, _ := gameWith(t, Health{1, 2}, Item{"x"}, time.March)
	now := strings.TrimSuffix(here, ".")
	old, err := save.Forge(saved(t, g), func(b *save.Block, _ *[]byte) {
		for i := range b.Types {
			b.Types[i].Name = strings.NewReplacer("time.Month", here+"Month", here+"Item", "main.Item").Replace(b.Types[i].Name)
		}
	})
	must.OK(t, err)
	for _, file := range [][]byte{old, saved(t, g)} {
		later := game.New(game.Types(Health{}, Item{}, time.March))
		must.OK(t, load(file, later, save.Move(now, "time"), save.Move("main", "elsewhere"), save.Move("main", now)))
		sameFuture(t, g, later, 0)
	}
}

func TestAMigrationSeesAChangeInAnInnerStruct(t *testing.T) {
	type (
		oldest struct{ Items []struct{ Code int } }
		older  struct{ Items []Item }
		stack  struct {
			Kind  string
			Count int
		}
	)
	var file []byte
	{
		type pack older
		g, _ := gameWith(t, pack{[]Item{{"gem"}}}, entity.Name("mule"))
		file = saved(t, g)
	}
	type pack struct{ Items []stack }
	opts := []save.Option{
		save.Migrate(here+"pack", func(oldest) (pack, error) { return pack{}, errBroken }),
		save.Migrate(here+"pack", func(old older) (pack, error) { return pack{[]stack{{old.Items[0].Kind, 1}}}, nil }),
	}
	later := game.New(game.Types(pack{}))
	must.OK(t, load(file, later, opts...))
	mule, _ := later.World().Named("mule")
	entity.Get[pack](later.World(), mule).Items[0].Count++
	must.OK(t, load(saved(t, later), later, opts...))
	if got, _ := entity.Value[pack](later.World(), mule); !slices.Equal(got.Items, []stack{{"gem", 2}}) {
		t.Errorf("got %v, want two gems", got)
	}
}
