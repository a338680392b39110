// Package tiles draws tile maps. [Drawer] is the entry point: a walker gives it the cells in view from back to
// front, it looks up each tile's picture, and a subpixelTransform puts the tile's corners on the screen without seams.
//
// The map's space is the local space of the map's entity. It has Y up, though rows of cells count downwards.
//
// No geometry is kept from frame to frame. A map is drawn straight from its chunks (square blocks of cells), so an edit
// costs nothing extra, and a frame's cost depends on the cells in view and not on the size of the map.
package tiles

import (
	"cmp"
	"fmt"
	"image/color"
	"math"

	"github.com/diorama/diorama/internal/base/spatial"
	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system/internal/checked"
	"github.com/diorama/diorama/system/render/internal/displaylist"
	"github.com/diorama/diorama/system/render/internal/geom"
	"github.com/diorama/diorama/system/render/internal/imagecache"
	"github.com/diorama/diorama/transform/fmath"
)

// Drawer checks and draws one map after another, and reuses its memory. The zero value is ready.
type Drawer struct {
	validChunks checked.Slices[renderdata.Chunk]
	walker      walker

	// resolved is a direct-mapped cache, indexed by a hash of a cell's contents (its tile number
	// and flip bits), not of its position. An entry is valid only in the call of Draw that made it.
	resolved *[1024]resolvedTile
	calls    uint32 // counts the calls of Draw
}

// resolvedTile is what all the cells with one tile and the same flips have in common.
type resolvedTile struct {
	cell    renderdata.Cell
	call    uint32 // the Drawer.calls when it was made
	picture displaylist.Picture
	// quadInCell maps the unit square to the tile's quad. Its input has (0, 0) at the picture's top left corner and (1, 1)
	// at the bottom right. Its output is an offset from the cell's bottom left corner, in the map's units with Y up.
	quadInCell renderdata.Affine
}

// Params is what drawing a map needs beside the map itself.
type Params struct {
	Images   *imagecache.Cache
	Out      *displaylist.Builder
	Filter   displaylist.Filter
	Tint     color.RGBA        // premultiplied
	ToScreen renderdata.Affine // from the map's space
	View     spatial.Rect32    // the visible part of the map's space, grown by the reach from [Drawer.Prepare]
	Seconds  float64           // the scene's time, for animated tiles
}

// Prepare validates a map and loads its images. Call it whenever the map may have changed, and draw the map only if it succeeds.
// It returns the map's reach: how far a tile's picture may extend from its cell's corner, in the map's units.
func (d *Drawer) Prepare(m *renderdata.Tilemap, images *imagecache.Cache) (reach float32, err error) {
	if err := cmp.Or(renderdata.ValidateSettings(m), d.validChunks.Check(m.Chunks, renderdata.ValidateChunks)); err != nil {
		return 0, err
	}
	for i := range m.Tilesets {
		set := &m.Tilesets[i]
		if set.Image != "" {
			if _, err := images.Library.Size(set.Image); err != nil && !images.Tolerate(err) {
				return 0, err
			}
		}
		longestSide := max(m.CellSize[0], m.CellSize[1], float32(set.Grid.Width), float32(set.Grid.Height))
		for j := range set.Tiles {
			if tile := &set.Tiles[j]; hasOwnPicture(tile) {
				pic, err := tilePicture(images, m, set, tile.ID)
				if err != nil {
					return 0, err
				}
				longestSide = max(longestSide, pic.Size()[0], pic.Size()[1])
			}
		}
		// The factor allows for a rotated tile, which sticks out of its box by about a fifth.
		reach = max(reach, float32(1.25*longestSide)+max(geom.Abs(set.Offset[0]), geom.Abs(set.Offset[1])))
	}
	return reach, nil
}

// Draw adds a quad for each tile in view. If a tile's picture cannot be found, as for a tile number that
// is in no tileset, Draw leaves that tile out, draws the others, and returns the first such error.
func (d *Drawer) Draw(m *renderdata.Tilemap, p *Params) error {
	if d.resolved == nil {
		d.resolved = new([1024]resolvedTile)
	}
	d.calls++
	pass := drawPass{
		m: m, p: *p, resolved: d.resolved, call: d.calls, out: displaylist.NewQuadWriter(p.Out, p.Filter),
		lattice: renderdata.LatticeOf(m), screen: newSubpixelTransform(p.ToScreen, p.View),
	}
	d.walker.walk(m, p.View, pass.drawCells)
	pass.out.Flush()
	return pass.err
}

// drawPass is one call of [Drawer.Draw].
type drawPass struct {
	m        *renderdata.Tilemap
	p        Params
	resolved *[1024]resolvedTile
	call     uint32
	lattice  renderdata.Lattice // the geometry of the map's grid
	screen   subpixelTransform
	out      displaylist.QuadWriter
	err      error // the first
}

// drawCells is a [visitFunc].
func (d *drawPass) drawCells(x, y int32, cells []renderdata.Cell) {
	screen := &d.screen
	for i, c := range cells {
		if c == 0 {
			continue
		}
		t := &d.resolved[(c^c>>22)%renderdata.Cell(len(d.resolved))] // the shift folds the flip bits, which are the highest, into the index
		if t.cell != c || t.call != d.call {
			*t = resolvedTile{cell: c, call: d.call}
			d.err = cmp.Or(d.err, t.resolve(d.m, &d.p))
		}
		d.out.Prepare(t.picture.Texture) // nil if the tile has no picture, which drops the quad
		q := d.out.Next()
		displaylist.SetPicture(q, &t.picture, d.p.Tint)

		// Corner gives the top left of the cell's box with Y down, so with Y up the box's bottom is at
		// -top-lattice.Height. The second line makes (left, top) the corner of the quad that
		// shows the picture's top left, with Y up, measured from the origin that toScreen expects.
		left, top := d.lattice.Corner(x+int32(i), y)
		left, top = left-screen.originX+float64(t.quadInCell.X), float64(t.quadInCell.Y)-top-d.lattice.Height-screen.originY
		x0, y0 := screen.toScreen(left, top)
		x1, y1 := screen.toScreen(left+float64(t.quadInCell.AX), top+float64(t.quadInCell.AY))
		x2, y2 := screen.toScreen(left+float64(t.quadInCell.BX), top+float64(t.quadInCell.BY))
		q.X, q.Y, q.AX, q.AY, q.BX, q.BY = x0, y0, x1-x0, y1-y0, x2-x0, y2-y0
	}
}

// resolve sets t.picture and t.quadInCell for t.cell. For an animated tile it takes the frame that shows at p.Seconds.
func (t *resolvedTile) resolve(m *renderdata.Tilemap, p *Params) (err error) {
	set, tile := m.Lookup(t.cell)
	if set == nil {
		return fmt.Errorf("%w: tile %d is in no tileset", renderdata.ErrInvalid, t.cell.Tile())
	}
	id := t.cell.Tile() - renderdata.FirstTile(set)
	if tile != nil && len(tile.Frames) > 0 {
		id = frameAt(tile.Frames, p.Seconds)
	}
	t.picture, err = tilePicture(p.Images, m, set, id)
	size := t.picture.Size()
	t.quadInCell = renderdata.PlaceTile(m, set, size, t.cell).Mul(renderdata.Affine{AX: size[0], BY: -size[1], Y: size[1]})
	return err
}

func hasOwnPicture(t *renderdata.Tile) bool { return t != nil && (t.Image != "" || t.Region.IsSet()) }

// tilePicture returns the picture of a set's tile: its own if it has one, or else its cell of the set's grid.
func tilePicture(images *imagecache.Cache, m *renderdata.Tilemap, set *renderdata.Tileset, id uint32) (displaylist.Picture, error) {
	if tile := renderdata.FindTile(set, id); hasOwnPicture(tile) {
		return images.Region(cmp.Or(tile.Image, set.Image), tile.Region)
	}
	if set.Image == "" {
		return displaylist.Picture{}, fmt.Errorf("%w: tile %d has no image", renderdata.ErrInvalid, renderdata.FirstTile(set)+id)
	}
	g := set.Grid
	g.Width, g.Height = cmp.Or(g.Width, fmath.ToInt[int32](m.CellSize[0])), cmp.Or(g.Height, fmath.ToInt[int32](m.CellSize[1]))
	return images.Frame(set.Image, renderdata.Region{}, &renderdata.SpriteSheet{Grid: g, Frame: int(id)})
}

// frameAt returns the ID of the tile that an animated tile shows at a time. The frames loop, and there must be at least one.
func frameAt(frames []renderdata.TileFrame, seconds float64) uint32 {
	var loop float64
	for _, f := range frames {
		loop += float64(f.Seconds)
	}
	// A float32 duration such as 0.1 is a little longer than was meant, so a tick that falls exactly on the end of a frame
	// would still show that frame. The error is up to 6e-8 of each duration and adds up over the loops, so the time is
	// stretched by 1e-7 of itself to outrun it. The 1e-6 is a further fixed margin of a microsecond, far less than a tick.
	// The float64 conversion forbids a fused multiply-add, which only some processors have.
	seconds = math.Mod(float64(seconds*(1+1e-7))+1e-6, loop)
	for _, f := range frames {
		if seconds -= float64(f.Seconds); seconds < 0 {
			return f.ID
		}
	}
	return frames[0].ID
}
