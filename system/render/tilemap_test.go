package render_test

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/game/save"
	"github.com/diorama/diorama/internal/testing/proptest"
	"github.com/diorama/diorama/system/optional"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform"
)

// filledMap returns a map of the twelve tiles of ruler.png.
func filledMap(width, height int) render.Tilemap {
	m := render.Tilemap{CellSize: vec{16, 16}, Tilesets: []render.Tileset{{Image: "ruler.png"}}}
	cells := make([]render.Cell, width*height)
	for i := range cells {
		cells[i] = render.Cell(1 + i%12)
	}
	m.SetRows(int32(-width/2), int32(-height/2), width, cells)
	return m
}

func TestAMapHoldsWhatWasSetHoweverItGotThere(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		var m, direct render.Tilemap
		want := map[[2]int32]render.Cell{}
		place, cell := rapid.Int32Range(-70, 70), rapid.SampledFrom([]render.Cell{0, 0, 1, 2 | render.FlipX})
		for range rapid.IntRange(1, 20).Draw(t, "edits") {
			x, y, width := place.Draw(t, "x"), place.Draw(t, "y"), rapid.IntRange(1, 40).Draw(t, "width")
			cells := rapid.SliceOfN(cell, 0, 90).Draw(t, "cells")
			m.SetRows(x, y, width, cells)
			for i, c := range cells {
				want[[2]int32{x + int32(i%width), y + int32(i/width)}] = c
			}
		}
		for at, c := range want {
			if direct.Set(at[0], at[1], c); m.At(at[0], at[1]) != c {
				t.Fatalf("cell %v is %v, want %v", at, m.At(at[0], at[1]), c)
			}
		}
		if !slices.EqualFunc(m.Chunks, direct.Chunks, func(a, b render.Chunk) bool {
			return a.X == b.X && a.Y == b.Y && a.Used == b.Used && slices.Equal(a.Cells, b.Cells)
		}) {
			t.Fatal("the same cells, set in another order, give other chunks")
		}
	})
}

var layouts = map[string]struct {
	render.Layout
	corner vec // the top left of cell (1, 1), for cells of 32 by 16
}{
	"orthogonal":        {render.Layout{}, vec{32, -16}},
	"isometric":         {render.Layout{Kind: render.Isometric}, vec{0, -16}},
	"staggered":         {render.Layout{Kind: render.Staggered}, vec{48, -8}},
	"staggered columns": {render.Layout{Kind: render.Staggered, StaggerX: true}, vec{16, -24}},
	"hexagonal, even":   {render.Layout{Kind: render.Hexagonal, Side: 6, StaggerEven: true}, vec{32, -11}},
	"hexagonal columns": {render.Layout{Kind: render.Hexagonal, Side: 12, StaggerX: true}, vec{22, -24}},
}

func TestEachLayoutPlacesFindsAndOrdersItsCells(t *testing.T) {
	for name, c := range layouts {
		t.Run(name, func(t *testing.T) {
			r, m := newRig(t), filledMap(260, 260)
			m.CellSize, m.Layout, m.Tilesets[0].Grid = vec{32, 16}, c.Layout, render.Grid{Width: 16, Height: 16}
			m.Tilesets[0].FitCell = true
			box := m.CellRect(1, 1)
			r.wantEqual("corner", vec{box.Min[0], box.Max[1]}, c.corner)
			var want []vec
			for i := range int32(260 * 260) {
				x, y := i%260-130, i/260-130
				box := m.CellRect(x, y)
				centre := box.Min.Add(box.Max).Mul(0.5)
				for _, inside := range []vec{{15.5, 0}, {-15.5, 0}, {0, 7.5}, {0, -7.5}, {7.5, 3.9}, {-7.5, -3.9}} {
					if gotX, gotY := m.CellAt(centre.Add(inside)); gotX != x || gotY != y {
						t.Fatalf("%v from the centre of (%d, %d) is in (%d, %d)", inside, x, y, gotX, gotY)
					}
				}
				if box.Max[0] > -1000 && box.Min[0] < 1000 && box.Max[1] > -500 && box.Min[1] < 500 {
					want = append(want, centre)
				}
			}
			slices.SortFunc(want, func(a, b vec) int { return cmp.Or(cmp.Compare(b[1], a[1]), cmp.Compare(a[0], b[0])) })
			r.add(at(0, 0), m)
			r.wantEqual("those in view, from the top down", slices.EqualFunc(r.draw(0), want, func(m drawnQuad, c vec) bool { return near(m.centre(), c) }), true)
		})
	}
}

func TestFlipsTurnATileAndItsShapesAlike(t *testing.T) {
	for name, c := range map[string]struct {
		kind    render.LayoutKind
		flips   render.Cell
		topLeft vec // where that corner of a tile of 16 by 8 goes, in cell (0, 0) of 16 by 16
	}{
		"none":          {render.Orthogonal, 0, vec{0, -8}},
		"mirrored":      {render.Orthogonal, render.FlipX, vec{16, -8}},
		"90° clockwise": {render.Orthogonal, 2684354838 - 278, vec{8, 0}},
		"180°":          {render.Orthogonal, 3221225750 - 278, vec{16, -16}},
		"270°":          {render.Orthogonal, 1610613014 - 278, vec{0, -16}},
		"60° on hexes":  {render.Hexagonal, render.FlipDiagonal, vec{7.464, -3.072}},
		"180° on hexes": {render.Hexagonal, render.FlipDiagonal | render.Turn120, vec{16, -16}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			m := render.Tilemap{
				CellSize: vec{16, 16}, Layout: render.Layout{Kind: c.kind},
				Tilesets: []render.Tileset{{Image: "ruler.png", Grid: render.Grid{Width: 16, Height: 8}}},
			}
			m.Set(0, 0, 1|c.flips)
			r.add(at(0, 0), m)
			q := r.draw(0)[0]
			drawn, shape := vec{q.X - 1000, 500 - q.Y}, m.Placement(0, 0, m.At(0, 0)).Apply(vec{0, 8})
			if !near(drawn, c.topLeft) || !near(shape, c.topLeft) {
				t.Errorf("it is drawn at %v and collides at %v, want %v", drawn, shape, c.topLeft)
			}
		})
	}
}

func TestTilemaps(t *testing.T) {
	runCases(t, map[string]func(*rig){
		"an edit shows in the next frame": func(r *rig) {
			id := r.add(at(0, 0), filledMap(0, 0))
			r.wantAt(0)
			entity.Get[render.Tilemap](r.w, id).Set(-1, -1, 6)
			r.wantAt(0, vec{-8, 8})
			r.wantEqual("source", r.draw(0)[0].source(), image.Rect(16, 16, 32, 32))
		},
		"a large tile of a collection shows from a cell out of view": func(r *rig) {
			m := filledMap(0, 0)
			m.Tilesets = append(m.Tilesets, render.Tileset{First: 101, Offset: vec{0, 100}, Tiles: []render.Tile{{ID: 7, Image: "ruler.png"}}})
			m.Set(0, 39, 108)
			r.add(at(0, 0), m)
			r.wantAt(0, vec{32, -516})
		},
		"a tile is animated by its scene's time": func(r *rig) {
			m := filledMap(1, 1)
			m.Tilesets[0].Tiles = []render.Tile{{Frames: []render.TileFrame{{ID: 1, Seconds: 0.2}, {ID: 2, Seconds: 0.1}}}}
			r.add(at(0, 0), m)
			var got []int
			for range 7 {
				got = append(got, r.draw(oneTick)[0].source().Min.X/16)
			}
			r.wantEqual("tiles", got, []int{1, 2, 1, 1, 2, 1, 1})
		},
		"a loaded game shows the saved frame before its first tick": func(r *rig) {
			m, loaded := filledMap(1, 1), newRig(r)
			m.Tilesets[0].Tiles = []render.Tile{{Frames: []render.TileFrame{{ID: 1, Seconds: 0.2}, {ID: 2, Seconds: 0.3}}}}
			r.add(at(0, 0), m)
			var file bytes.Buffer
			r.ok(r.Step(3), save.Write(&file, r.Game), save.Read(&file, loaded.Game))
			r.wantEqual("tile", loaded.draw(0)[0].source().Min.X/16, 2)
		},
		"tint and opacity multiply": func(r *rig) {
			m := filledMap(1, 1)
			m.Tint = render.RGB(200, 0, 0)
			r.add(at(0, 0), m, render.Alpha(0.5), entity.ChildOf(r.add(render.Alpha(0.5))))
			r.wantEqual("colour", r.draw(0)[0].Color, color.RGBA{50, 0, 0, 64})
		},
		"the order can be reversed": func(r *rig) {
			m := filledMap(2, 2)
			m.Layout = render.Layout{Leftward: true, Upward: true}
			r.add(at(0, 0), m)
			r.wantAt(0, vec{8, -8}, vec{-8, -8}, vec{8, 8}, vec{-8, 8})
		},
		"a view of a billion cells takes time only for those that exist": func(r *rig) {
			m := filledMap(1, 1)
			m.Set(1e8, -1e8, 1)
			r.add(at(0, 0), m)
			r.add(at(0, 0), render.Camera2d{Zoom: optional.Of(1e-7)})
			r.wantEqual("tiles", len(r.draw(0)), 2)
		},
		"neighbours share their corners to the bit": func(r *rig) {
			r.add(at(0, 0), filledMap(10, 10))
			r.add(transform.Transform2d{Position: vec{0.5, 0.3}, Rotation: transform.Degrees(17)}, render.Camera2d{Zoom: optional.Of(1.3)})
			corners := map[vec]bool{}
			for _, m := range r.draw(0) {
				for _, v := range m.Corners() {
					corners[vec{v.X, v.Y}] = true
				}
			}
			r.wantEqual("distinct corners", len(corners), 11*11)
		},
	})
}

func TestABadMapIsAnError(t *testing.T) {
	for word, spoil := range map[string]func(*render.Tilemap){
		"CellSize":   func(m *render.Tilemap) { m.CellSize[1] = 0 },
		"Layout":     func(m *render.Tilemap) { m.Layout.Kind = 9 },
		"First":      func(m *render.Tilemap) { m.Tilesets = append(m.Tilesets, m.Tilesets[0]) },
		"of ID":      func(m *render.Tilemap) { m.Tilesets[0].Tiles = []render.Tile{{ID: 2}, {ID: 1}} },
		"Chunks":     func(m *render.Tilemap) { m.Chunks[0].Cells = nil },
		"no tileset": func(m *render.Tilemap) { m.Tilesets[0].First = 50 },
		"frame 98":   func(m *render.Tilemap) { m.Set(0, 0, 99) },
		"gone.png":   func(m *render.Tilemap) { m.Tilesets[0].Image = "gone.png" },
	} {
		t.Run(word, func(t *testing.T) {
			r, m := newRig(t), filledMap(2, 2)
			spoil(&m)
			r.add(entity.Name("ground"), at(0, 0), m)
			_, err := r.d.Draw(r.Game, 0)
			r.wantError(err, nil, word, "ground")
		})
	}
}

func TestEachSideOfAGridThatIsLeftOutIsTheCells(t *testing.T) {
	placement := func(g render.Grid) render.Affine {
		m := render.Tilemap{CellSize: vec{16, 16}, Tilesets: []render.Tileset{{Grid: g}}}
		return m.Placement(0, 0, 1|render.FlipX|render.FlipY)
	}
	for partial, whole := range map[render.Grid]render.Grid{{Width: 32}: {Width: 32, Height: 16}, {Height: 32}: {Width: 16, Height: 32}} {
		if got, want := placement(partial), placement(whole); got != want {
			t.Errorf("%+v places shapes at %v, want %v", partial, got, want)
		}
	}
}
