package render

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/internal/base/grow"
	"github.com/diorama/diorama/internal/base/radix"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/internal/checked"
	"github.com/diorama/diorama/transform/fmath"
)

// tileDrawer draws the cells of a map that are in view, straight from its chunks.
type tileDrawer struct {
	painter *painter
	valid   checked.Slices[Chunk]

	// Of the map being drawn:
	tiles        *Tilemap
	lattice      renderdata.Lattice
	mesh         mesh
	colour       color.RGBA
	pass         uint32
	stamps       *[1024]stamp // by a hash of the cell
	cells        []placedCell // those that must be sorted
	ranks, spare []uint64
}

type placedCell struct {
	x, y int32
	cell Cell
}

// stamp is a cell's picture, and where its corners are from the bottom left of the cell.
type stamp struct {
	cell    Cell
	pass    uint32
	picture Picture
	place   Affine // of the unit square, from the picture's top left
}

// Bounds checks a map. As a map has no bounds, it returns how far a tile may reach from its cell's corner.
func (t *tileDrawer) Bounds(d *Display, m *Tilemap) (Rect, error) {
	if err := cmp.Or(renderdata.ValidateSettings(m), t.valid.Check(m.Chunks, renderdata.ValidateChunks)); err != nil {
		return Rect{}, err
	}
	var reach float32
	for i := range m.Tilesets {
		set := &m.Tilesets[i]
		side := max(m.CellSize[0], m.CellSize[1], float32(set.Grid.Width), float32(set.Grid.Height))
		if set.Image != "" {
			if _, err := d.library().Size(set.Image); err != nil {
				return Rect{}, err
			}
		}
		for j := range set.Tiles {
			if tile := &set.Tiles[j]; tile.Image != "" || tile.Region.IsSet() {
				pic, err := d.tilePicture(m, set, tile.ID)
				if err != nil {
					return Rect{}, err
				}
				side = max(side, pic.Size()[0], pic.Size()[1])
			}
		}
		reach = max(reach, float32(1.25*side)+reachOf(Rect{Min: set.Offset, Max: set.Offset})) // a turned tile sticks out by a fifth
	}
	return grown(Rect{}, reach, reach), nil
}

func (d *Display) tilePicture(m *Tilemap, set *Tileset, id uint32) (Picture, error) {
	if tile := renderdata.FindTile(set, id); tile != nil && (tile.Image != "" || tile.Region.IsSet()) {
		return d.Part(cmp.Or(tile.Image, set.Image), tile.Region)
	}
	if set.Image == "" {
		return Picture{}, fmt.Errorf("%w: tile %d has no image", ErrInvalid, renderdata.FirstTile(set)+id)
	}
	g := set.Grid
	g.Width, g.Height = cmp.Or(g.Width, fmath.ToInt[int32](m.CellSize[0])), cmp.Or(g.Height, fmath.ToInt[int32](m.CellSize[1]))
	return d.frameOf(set.Image, Region{}, g, int(id))
}

// frameAt returns the tile that an animated one shows at a time.
func frameAt(frames []TileFrame, seconds float64) uint32 {
	const rounding = 1e-6 // a float32 such as 0.1 is a little more than was meant
	var total float64
	for _, f := range frames {
		total += float64(f.Seconds)
	}
	seconds = math.Mod(float64(seconds*(1+1e-7))+rounding, total)
	for _, f := range frames {
		if seconds -= float64(f.Seconds); seconds < 0 {
			return f.ID
		}
	}
	return frames[0].ID
}

// carve makes s the stamp of a cell.
func (t *tileDrawer) carve(s *stamp, pen *Pen, c Cell) {
	*s = stamp{cell: c, pass: t.pass}
	p, m := t.painter, t.tiles
	set, tile := m.Lookup(c)
	var err error
	switch {
	case set == nil:
		err = fmt.Errorf("%w: tile %d is in no tileset", ErrInvalid, c.Tile())
	case tile != nil && len(tile.Frames) > 0:
		s.picture, err = pen.display.tilePicture(m, set, frameAt(tile.Frames, float64(p.tick)/float64(p.c.TickRate())))
	default:
		s.picture, err = pen.display.tilePicture(m, set, c.Tile()-renderdata.FirstTile(set))
	}
	if err != nil {
		pen.Fail(p.blame(p.ties[p.drawn].id, err))
		return
	}
	size := s.picture.Size()
	s.place = renderdata.PlaceTile(m, set, size, c).Mul(Affine{AX: size[0], BY: -size[1], Y: size[1]})
}

// smallestCell is the size in screen pixels below which a map is not drawn.
// At a zoom of 0 all its cells are in view, and would each become a quad with no area.
const smallestCell = 1e-7

func (t *tileDrawer) Draw(pen *Pen, m *Tilemap) {
	if pen.Scale()*max(m.CellSize[0], m.CellSize[1]) < smallestCell {
		return
	}
	if t.stamps == nil {
		t.stamps = new([1024]stamp)
	}
	reach := t.painter.ties[t.painter.drawn].reach
	view := grown(pen.Visible(), reach, reach)
	t.pass++
	t.tiles, t.lattice, t.mesh, t.colour = m, renderdata.LatticeOf(m), meshOf(pen.Transform, view), premultiply(m.Tint.NRGBA(), pen.Opacity)
	from, to := renderdata.CellsIn(m, view)
	l := &t.lattice
	reordered := l.Kind == Isometric || l.IsStaggered() && l.StaggerX || l.Kind == Orthogonal && (l.Leftward || l.Upward)
	if !reordered {
		renderdata.EachTile(m, from, to, func(x, y int32, c Cell) { t.put(pen, x, y, c) })
		return
	}
	t.cells = t.cells[:0]
	renderdata.EachTile(m, from, to, func(x, y int32, c Cell) {
		if left, top := l.Corner(x, y); view.Contains(mgl32.Vec2{float32(left), float32(-top - l.Height)}) {
			t.cells = append(t.cells, placedCell{x, y, c})
		}
	})
	if l.Kind == Isometric || l.Kind == Orthogonal && l.Leftward { // the cells of one rank were met last first
		slices.Reverse(t.cells)
	}
	t.ranks = t.ranks[:0]
	for i, c := range t.cells {
		t.ranks = append(t.ranks, uint64(rank(l, c.x-from.X, c.y-from.Y, l.IsShifted(c.x)))<<32|uint64(i))
	}
	grow.To(&t.spare, len(t.ranks))
	for _, rank := range radix.Sort(t.ranks, t.spare, 32) {
		c := &t.cells[uint32(rank)]
		t.put(pen, c.x, c.y, c.cell)
	}
}

// rank orders cells from the top of the screen down, unless the layout says otherwise. The column and the row are not negative.
func rank(l *renderdata.Lattice, column, row int32, shifted bool) uint32 {
	y := uint32(row)
	switch {
	case l.Kind == Isometric:
		return y + uint32(column)
	case l.IsStaggered() && shifted:
		return 2*y + 1
	case l.IsStaggered():
		return 2 * y
	case l.Upward:
		return ^y
	}
	return y
}

func (t *tileDrawer) put(pen *Pen, x, y int32, c Cell) {
	s := &t.stamps[(c^c>>22)%Cell(len(t.stamps))]
	if s.cell != c || s.pass != t.pass {
		t.carve(s, pen, c)
	}
	left, top := t.lattice.Corner(x, y)
	left, top = left-t.mesh.fromX+float64(s.place.X), float64(s.place.Y)-top-t.lattice.Height-t.mesh.fromY
	x0, y0 := t.mesh.at(left, top)
	x1, y1 := t.mesh.at(left+float64(s.place.AX), top+float64(s.place.AY))
	x2, y2 := t.mesh.at(left+float64(s.place.BX), top+float64(s.place.BY))
	pic, q := &s.picture, pen.out.draft()
	q.X, q.Y, q.AX, q.AY, q.BX, q.BY = x0, y0, x1-x0, y1-y0, x2-x0, y2-y0
	q.U0, q.V0, q.U1, q.V1 = pic.U0, pic.V0, pic.U1, pic.V1
	if q.Color = t.colour; pic.Texture != nil && q.shows(&pen.clip) {
		pen.out.keep(pic.Texture, pen.Filter)
	}
}

// mesh maps a map's space to the screen so that neighbours share their corners
// to the bit. Each axis's part is rounded to a fraction of a pixel on its own,
// which leaves every sum exact, and every rectangle a parallelogram.
type mesh struct{ ax, ay, bx, by, x, y, fromX, fromY float64 }

func meshOf(m Affine, view Rect) mesh {
	x, y := (float64(view.Min[0])+float64(view.Max[0]))/2, (float64(view.Min[1])+float64(view.Max[1]))/2
	x, y = math.Floor(x), math.Floor(y)
	ax, ay, bx, by := float64(m.AX), float64(m.AY), float64(m.BX), float64(m.BY)
	return mesh{ax, ay, bx, by, float64(ax*x) + float64(bx*y) + float64(m.X), float64(ay*x) + float64(by*y) + float64(m.Y), x, y}
}

// at takes a point measured from (fromX, fromY).
func (m *mesh) at(x, y float64) (float32, float32) {
	const coarse = 3 << 43 // a float64 of this size counts in 256ths
	return float32(float64(m.ax*x) + m.x + coarse - coarse + (float64(m.bx*y) + coarse - coarse)),
		float32(float64(m.by*y) + m.y + coarse - coarse + (float64(m.ay*x) + coarse - coarse))
}
