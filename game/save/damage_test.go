package save_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/uuid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/codec/binary"
	format "github.com/diorama/diorama/internal/codec/manifest"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/transform"
)

func TestEveryTruncationAndEveryFlippedByteIsRefused(t *testing.T) {
	g := started(1)
	must.OK(t, g.Step(10))
	file, before := saved(t, g), g.Hash()
	for i := range file {
		wantError(t, load(file[:i], g), save.ErrTruncated)
		flipped := bytes.Clone(file)
		flipped[i] ^= 1 << (i % 8)
		if err := load(flipped, g); !errors.Is(err, save.ErrCorrupt) && !errors.Is(err, save.ErrNewer) &&
			!errors.Is(err, save.ErrLimit) && !errors.Is(err, save.ErrMismatch) {
			t.Fatalf("with byte %d flipped: %v", i, err)
		}
	}
	if g.Hash() != before {
		t.Error("the game changed")
	}
}

func TestOtherFilesAreRefusedWithTheCause(t *testing.T) {
	g := game.New()
	file := saved(t, g)
	with := func(at int, b ...byte) []byte { return slices.Concat(file[:at], b, file[at+len(b):]) }
	wantRefusal(t, []byte("PK\x03\x04 a zip file"), g, nil, save.ErrCorrupt, "not a Diorama file")
	wantRefusal(t, with(8, 'R'), g, nil, save.ErrMismatch, "a recording")
	wantRefusal(t, with(9, 3), g, nil, save.ErrNewer, "format 3")
	wantRefusal(t, with(15, 0xff, 0xff, 0xff, 0x7f), g, nil, save.ErrLimit, "1024 MiB")
	wantRefusal(t, with(len(file)-1, file[len(file)-1]+1), g, nil, save.ErrCorrupt, "checksum")
}

// forgery is a save that is being edited: its manifest and its data.
type forgery struct {
	*save.Block
	data *[]byte
}

func (f forgery) forgeSeries(values ...uint64) binary.SeriesRef {
	e := binary.Encoder{Data: *f.data}
	s := must.Get(binary.WriteSeries(&e, slices.Values(values)))
	*f.data = e.Data
	return s
}

// forgeColumn appends a column of any type to the save's data.
func forgeColumn[T any](f forgery, all ...T) binary.ColumnRef {
	e := binary.Encoder{Types: f.Types, Data: *f.data}
	v := must.Get(binary.Write(&e, all))
	f.Types, *f.data = e.Types, e.Data
	return v
}

// forgeRawColumn appends a column that claims to hold count values of T, with the given bytes.
func forgeRawColumn[T any](f forgery, count int, data ...byte) binary.ColumnRef {
	v := forgeColumn[T](f)
	v.Count, v.Size, *f.data = count, len(data), append(*f.data, data...)
	return v
}

func TestBrokenInvariantsAreRefusedThoughTheChecksumIsRight(t *testing.T) {
	const a, b, c, free = 1<<32 | 1, 1<<32 | 2, 1<<32 | 3, 2<<32 | 4
	setUp := func() *game.Game {
		g := game.New(game.Seed(1), game.Types(Nest{}, Tagged[bool]{}, Tagged[[]Marker]{}, Tagged[map[int8]Marker]{}, Huge{}))
		must.OK(t, g.AddScene(scene.New("s")))
		return g
	}
	g, pose := setUp(), transform.Transform2d{}
	add(t, g, pose, entity.ChildOf(add(t, g, pose, entity.ChildOf(add(t, g, pose)))))
	must.OK(t, g.RemoveEntity(add(t, g)))
	file := saved(t, g)

	type world = format.World
	inWorld := func(edit func(forgery, *world)) func(forgery) { return func(f forgery) { edit(f, &f.Game.World) } }
	inGroup := func(edit func(forgery, *format.Group)) func(forgery) {
		return func(f forgery) { edit(f, &f.Game.World.Groups[0]) }
	}
	ids := func(ids ...uint64) func(forgery) {
		return inGroup(func(f forgery, g *format.Group) { g.IDs = f.forgeSeries(ids...) })
	}
	family := func(children []uint64, parents ...uint64) func(forgery) {
		return inWorld(func(f forgery, w *world) {
			w.Children, w.Parents = f.forgeSeries(children...), f.forgeSeries(parents...)
		})
	}
	labels := func(all ...format.Label) func(forgery) {
		return inWorld(func(f forgery, w *world) { w.Labels = forgeColumn(f, all...) })
	}
	with := func(component func(forgery) binary.ColumnRef) func(forgery) {
		return inGroup(func(f forgery, g *format.Group) { g.Components = append(g.Components, component(f)) })
	}
	resource := func(value func(forgery) binary.ColumnRef) func(forgery) {
		return inWorld(func(f forgery, w *world) { w.Resources = append(w.Resources, value(f)) })
	}
	inScene := func(edit func(forgery, *format.Scene)) func(forgery) {
		return func(f forgery) { edit(f, &f.Game.Stage.Scenes[0]) }
	}
	for _, c := range []struct {
		name  string
		edit  func(forgery)
		cause error
		says  string
	}{
		{"no game", func(f forgery) { f.Game = nil }, save.ErrCorrupt, "no game"},
		{"an ID twice", ids(a, b, b), save.ErrCorrupt, "repeated"},
		{"an ID past the records", ids(a, b, 1<<32|1<<31), save.ErrCorrupt, "impossible"},
		{"the ID none", ids(a, b, 1<<32), save.ErrCorrupt, "impossible"},
		{"a dead generation", ids(a, b, 2<<32|3), save.ErrCorrupt, "impossible"},
		{"a generation that would wrap", ids(a, b, 0xffffffff<<32|3), save.ErrCorrupt, "impossible"},
		{"more IDs than values", ids(a, b, c, 1<<32|5), save.ErrCorrupt, "another length"},
		{"a free record in use", inWorld(func(f forgery, w *world) { w.Vacant = f.forgeSeries(2<<32 | 1) }), save.ErrCorrupt, "repeated"},
		{"a free list that loops", inWorld(func(f forgery, w *world) { w.Vacant = f.forgeSeries(free, free) }), save.ErrCorrupt, "repeated"},
		{"a series that claims too much", inWorld(func(_ forgery, w *world) { w.Vacant.Count = 1 << 30 }), save.ErrCorrupt, "cannot hold"},
		{"a column outside the data", inWorld(func(_ forgery, w *world) { w.Labels.At = -1 }), save.ErrCorrupt, "outside"},
		{"a serial twice", inGroup(func(f forgery, g *format.Group) { g.Serials = f.forgeSeries(1, 2, 2) }), save.ErrCorrupt, "serial"},
		{"a serial yet to come", inWorld(func(_ forgery, w *world) { w.LastSerial = 2 }), save.ErrCorrupt, "serial"},
		{"a cycle", family([]uint64{a, b}, b, a), entity.ErrCycle, ""},
		{"its own parent", family([]uint64{a}, a), entity.ErrCycle, ""},
		{"two parents", family([]uint64{c, c}, a, b), save.ErrCorrupt, "child"},
		{"a dead parent", family([]uint64{c}, free), save.ErrCorrupt, "child"},
		{"a family that is not linked", inGroup(func(_ forgery, g *format.Group) { g.Linked = false }), save.ErrCorrupt, "child"},
		{"a name for the dead", labels(format.Label{ID: free, Name: "x"}), save.ErrCorrupt, "name"},
		{"two names", labels(format.Label{ID: a, Name: "x"}, format.Label{ID: a, Name: "y"}), save.ErrCorrupt, "name"},
		{"a UUID twice", labels(format.Label{ID: a, UUID: uuid.Max}, format.Label{ID: b, UUID: uuid.Max}), save.ErrCorrupt, "UUID"},
		{"another's derived UUID", labels(format.Label{ID: a, UUID: g.World().UUID(b)}), save.ErrCorrupt, "one UUID"},
		{"an unknown owner", inGroup(func(_ forgery, g *format.Group) { g.Owner = "x" }), save.ErrCorrupt, `"x"`},
		{"entered twice", inGroup(func(_ forgery, g *format.Group) { g.Entered = []string{"s", "s"} }), save.ErrCorrupt, "twice"},
		{"excluded and not entered", inGroup(func(_ forgery, g *format.Group) { g.Excluded = []format.SceneSystem{{Scene: "s", System: "x"}} }),
			save.ErrCorrupt, "not entered"},
		{"a component twice", with(func(f forgery) binary.ColumnRef { return forgeColumn(f, pose, pose, pose) }), save.ErrMismatch, "twice"},
		{"both transforms", with(func(f forgery) binary.ColumnRef { return forgeColumn(f, make([]transform.Transform3d, 3)...) }), save.ErrMismatch, "both"},
		{"a derived component", with(func(f forgery) binary.ColumnRef { return forgeColumn(f, make([]transform.GlobalTransform, 3)...) }),
			save.ErrMismatch, "GlobalTransform"},
		{"a bool of 2", resource(func(f forgery) binary.ColumnRef { return forgeRawColumn[Tagged[bool]](f, 1, 2) }), save.ErrCorrupt, "bool"},
		{"a key twice", resource(func(f forgery) binary.ColumnRef { return forgeRawColumn[Tagged[map[int8]Marker]](f, 1, 3, 7, 7) }), save.ErrCorrupt, "twice"},
		{"a value that its type rejects", resource(func(f forgery) binary.ColumnRef { return forgeRawColumn[Huge](f, 1, 2, 0xff) }), save.ErrCorrupt, "Huge"},
		{"an endless slice", resource(func(f forgery) binary.ColumnRef {
			return forgeRawColumn[Tagged[[]Marker]](f, 1, 0xff, 0xff, 0xff, 0xff, 0x7f)
		}),
			save.ErrLimit, "elements"},
		{"slices nested too deep", resource(func(f forgery) binary.ColumnRef {
			return forgeRawColumn[Nest](f, 1, append(bytes.Repeat([]byte{2}, 1001), 0)...)
		}),
			save.ErrLimit, "too deep"},
		{"a type within itself", func(f forgery) { f.Types[0].Fields[0].Type = 0 }, save.ErrLimit, "contains itself"},
		{"a type that is not listed", func(f forgery) { f.Types[0].Fields[0].Type = 999 }, save.ErrCorrupt, "malformed"},
		{"too many groups", inWorld(func(_ forgery, w *world) { w.Groups = make([]format.Group, format.MaxList+1) }), save.ErrLimit, "65536"},
		{"a level with no push", inScene(func(_ forgery, s *format.Scene) { s.Active, s.Level = true, 1 }), save.ErrCorrupt, "levels"},
		{"a scene twice", func(f forgery) { f.Game.Stage.Scenes = slices.Repeat(f.Game.Stage.Scenes, 2) }, save.ErrCorrupt, "twice"},
		{"a Populate of impossible entities", inScene(func(f forgery, s *format.Scene) {
			s.Populated, s.Origin = true, &format.Origin{IDs: new(f.forgeSeries(1<<32 | 99))}
		}), save.ErrCorrupt, "Populate"},
	} {
		t.Run(c.name, func(t *testing.T) {
			forged, err := save.Forge(file, func(b *save.Block, data *[]byte) { c.edit(forgery{b, data}) })
			must.OK(t, err)
			wantRefusal(t, forged, setUp(), nil, c.cause, c.says)
		})
	}

	t.Run("but a retired record is kept", func(t *testing.T) {
		forged, err := save.Forge(file, func(b *save.Block, data *[]byte) {
			b.Game.World.Vacant = forgery{b, data}.forgeSeries(0xfffffffe<<32 | 4)
		})
		loaded := setUp()
		must.OK(t, err, load(forged, loaded), load(saved(t, loaded), loaded))
		if id := add(t, loaded); id.Index() != 5 {
			t.Errorf("the next entity is %v", id)
		}
	})
}

// tryLoad holds the loader to its promise: it refuses and changes nothing, or gives a game that runs and saves.
func tryLoad(t *testing.T, file []byte) (accepted bool) {
	g := sample(1)
	before := g.Hash()
	if err := load(file, g); err != nil {
		if g.Hash() != before || g.Err() != nil {
			t.Fatalf("the game changed, after %v", err)
		}
		return false
	}
	twin := sample(2)
	must.OK(t, load(saved(t, g), twin))
	if err := save.Diverge(g, twin, 5); err != nil {
		t.Fatal(err)
	}
	return true
}

func sampleFile(tb testing.TB, seed uint64) (file, data, manifest []byte) {
	g := started(seed)
	must.OK(tb, g.ActivateScene("tomb"), g.Step(12))
	file = saved(tb, g)
	data, manifest, err := save.Unpack(file)
	must.OK(tb, err)
	return file, data, manifest
}

func FuzzLoad(f *testing.F) {
	var file []byte
	for seed := range uint64(3) {
		var data, manifest []byte
		file, data, manifest = sampleFile(f, seed)
		f.Add(data, manifest)
	}
	f.Fuzz(func(t *testing.T, data, manifest []byte) { tryLoad(t, save.Pack(file, data, manifest)) })
}

func TestRandomDamageUnderARightChecksumIsHarmless(t *testing.T) {
	file, data, manifest := sampleFile(t, 4)
	r, accepted := rand.New(rand.NewPCG(1, 1)), 0
	const tries = 400
	for i := range tries {
		parts := [2][]byte{bytes.Clone(data), bytes.Clone(manifest)}
		part := parts[i%2]
		part[r.IntN(len(part))] += []byte{1, 255, 2, byte(r.Uint32())}[r.IntN(4)]
		if tryLoad(t, save.Pack(file, parts[0], parts[1])) {
			accepted++
		}
	}
	if accepted == 0 || accepted == tries {
		t.Errorf("%d of %d were accepted, so only one path was tried", accepted, tries)
	}
}
