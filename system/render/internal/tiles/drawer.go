// Package tiles draws tile maps. [Drawer] is the entry point: a walker gives it the cells in view from back to
// front, it looks up each tile's picture, and a mesh puts the tile's corners on the screen without seams.
//
// No geometry is kept from frame to frame. A map is drawn straight from its chunks, so an edit costs nothing extra,
// and a frame's cost depends on the cells in view and not on the size of the map.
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

	// resolved is a direct-mapped cache, by a hash of the cell. An entry is valid only in the call of Draw that made it.
	resolved *[1024]resolvedTile
	calls    uint32 // of Draw so far
}

// resolvedTile is what all the cells with one tile and the same flips have in common.
type resolvedTile struct {
	cell    renderdata.Cell
	call    uint32 // the Drawer.calls when it was made
	picture displaylist.Picture
	// place maps the unit square, whose origin is the picture's top left corner, to offsets from the cell's bottom left corner.
	place renderdata.Affine
}

// Params is what drawing a map needs beside the map itself.
type Params struct {
	Images   *imagecache.Cache
	Out      *displaylist.Builder
	Filter   displaylist.Filter
	Tint     color.RGBA        // premultiplied
	ToScreen renderdata.Affine // from the map's space
	View     spatial.Rect32    // the visible part of the map's space, grown by the map's [Drawer.Reach]
	Seconds  float64           // the scene's time, for animated tiles
}

// Reach validates a map and loads its images. It returns how far a tile may extend from its cell's corner.
func (d *Drawer) Reach(m *renderdata.Tilemap, images *imagecache.Cache) (reach float32, err error) {
	if err := cmp.Or(renderdata.ValidateSettings(m), d.validChunks.Check(m.Chunks, renderdata.ValidateChunks)); err != nil {
		return 0, err
	}
	for i := range m.Tilesets {
		set := &m.Tilesets[i]
		if set.Image != "" {
			if _, err := images.Library.Size(set.Image); err != nil {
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

// Draw adds a quad for each tile in view. It skips the tiles that have no picture, and returns the error of the first.
func (d *Drawer) Draw(m *renderdata.Tilemap, p *Params) (err error) {
	if d.resolved == nil {
		d.resolved = new([1024]resolvedTile)
	}
	d.calls++
	lattice, mesh := renderdata.LatticeOf(m), newMesh(p.ToScreen, p.View)
	d.walker.walk(m, p.View, func(x, y int32, c renderdata.Cell) {
		t := &d.resolved[(c^c>>22)%renderdata.Cell(len(d.resolved))] // the shift mixes in the flips
		if t.cell != c || t.call != d.calls {
			*t = resolvedTile{cell: c, call: d.calls}
			err = cmp.Or(err, t.resolve(m, p))
		}
		// The lattice has Y down. The picture's top left corner is found with Y up, from the mesh's origin.
		left, top := lattice.Corner(x, y)
		left, top = left-mesh.originX+float64(t.place.X), float64(t.place.Y)-top-lattice.Height-mesh.originY
		x0, y0 := mesh.toScreen(left, top)
		x1, y1 := mesh.toScreen(left+float64(t.place.AX), top+float64(t.place.AY))
		x2, y2 := mesh.toScreen(left+float64(t.place.BX), top+float64(t.place.BY))
		pic, q := &t.picture, p.Out.NextQuad()
		q.X, q.Y, q.AX, q.AY, q.BX, q.BY = x0, y0, x1-x0, y1-y0, x2-x0, y2-y0
		q.U0, q.V0, q.U1, q.V1, q.Color = pic.U0, pic.V0, pic.U1, pic.V1, p.Tint
		p.Out.CommitQuad(pic.Texture, p.Filter)
	})
	return err
}

// resolve finds the picture and the place for t.cell.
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
	t.place = renderdata.PlaceTile(m, set, size, t.cell).Mul(renderdata.Affine{AX: size[0], BY: -size[1], Y: size[1]})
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
	return images.Frame(set.Image, renderdata.Region{}, renderdata.SpriteSheet{Grid: g, Frame: int(id)})
}

// frameAt returns the ID of the tile that an animated tile shows at a time. The frames loop, and there must be at least one.
func frameAt(frames []renderdata.TileFrame, seconds float64) uint32 {
	var loop float64
	for _, f := range frames {
		loop += float64(f.Seconds)
	}
	// A float32 duration such as 0.1 is a little longer than was meant. Without this nudge its frame would last a tick too long.
	seconds = math.Mod(float64(seconds*(1+1e-7))+1e-6, loop)
	for _, f := range frames {
		if seconds -= float64(f.Seconds); seconds < 0 {
			return f.ID
		}
	}
	return frames[0].ID
}

// mesh maps the corners of tiles to the screen so that no seam opens between neighbours. It rounds what each of the map's
// axes contributes to 1/256 of a pixel separately. Every sum is then exact, so a tile is exactly a
// parallelogram, and two tiles agree to the bit on a corner that they share.
type mesh struct {
	// originX and originY are a point of the map near the middle of the view. Measuring from there keeps precision on a large map.
	originX, originY float64

	ax, ay, bx, by float64 // as in the Affine
	x, y           float64 // where the origin is on the screen
}

// newMesh returns the mesh for a map that m takes to the screen, and of which the part view is visible.
func newMesh(m renderdata.Affine, view spatial.Rect32) mesh {
	x, y := math.Floor((float64(view.Min.X)+float64(view.Max.X))/2), math.Floor((float64(view.Min.Y)+float64(view.Max.Y))/2)
	ax, ay, bx, by := float64(m.AX), float64(m.AY), float64(m.BX), float64(m.BY)
	return mesh{x, y, ax, ay, bx, by, float64(ax*x) + float64(bx*y) + float64(m.X), float64(ay*x) + float64(by*y) + float64(m.Y)}
}

// toScreen takes a point of the map, measured from the mesh's origin, to screen pixels.
func (m *mesh) toScreen(x, y float64) (float32, float32) {
	// A float64 of this size has a precision of 1/256, so adding it and taking it away again rounds to that.
	const round = 3 << 43
	return float32(float64(m.ax*x) + m.x + round - round + (float64(m.bx*y) + round - round)),
		float32(float64(m.by*y) + m.y + round - round + (float64(m.ay*x) + round - round))
}
