package tiled

import (
	"reflect"
	"strconv"

	"github.com/diorama/diorama/factories/tiled/internal/tmx"
	"github.com/diorama/diorama/system/render"
)

// singleCellMapCost is what a Tilemap of one cell counts as in the tmx.Budget, since it allocates a whole chunk.
const singleCellMapCost = 100

// solidity holds the properties "solid" and "one_way" of a tile, or of a layer for all its tiles.
// passable means that "solid" is explicitly false, which turns off the tiles' collision shapes too.
type solidity struct{ solid, passable, oneWay bool }

func solidityOf(properties []tmx.Property) (s solidity) {
	for _, p := range properties {
		switch set, err := strconv.ParseBool(p.Text); { // the property's type is ignored, since the editor makes a new property a string
		case err != nil:
		case p.Name == "solid":
			s.solid, s.passable = set, !set
		case p.Name == "one_way":
			s.oneWay = set
		}
	}
	return s
}

// tilesetConverter converts a map's tilesets to those of a render.Tilemap, with their animations and collision shapes.
type tilesetConverter struct {
	source    []tmx.TilesetRef
	budget    *tmx.Budget
	converted map[solidity][]render.Tileset    // shared by the layers of one solidity
	shapes    map[*tmx.Tile][]render.TileShape // caches convexShapes
}

// forLayer returns the tilesets for a tile layer. Each call is charged to the budget, since spawning copies them for each layer.
func (c *tilesetConverter) forLayer(layer solidity) ([]render.Tileset, error) {
	sets, known := c.converted[layer] // if they are known, the loop only charges the budget
	for _, ref := range c.source {
		tiles := ref.Tiles
		if (layer.solid || layer.oneWay) && ref.Image != "" { // every tile of the sheet then needs an entry
			tiles = make([]*tmx.Tile, ref.Count)
			for id := range ref.Count {
				tiles[id] = ref.Tile(id)
			}
		}
		items := 1 + len(tiles)
		for _, t := range tiles {
			items += len(t.Frames) + countPoints(c.collisionShapes(t))
		}
		if err := c.budget.Spend(items); err != nil {
			return nil, err
		}
		if !known {
			sets = append(sets, c.convert(ref, tiles, layer))
		}
	}
	c.converted[layer] = sets
	return sets, nil
}

// convert converts one tileset. Of the given tiles, it lists only those that differ from a plain tile of the sheet.
func (c *tilesetConverter) convert(ref tmx.TilesetRef, tiles []*tmx.Tile, layer solidity) render.Tileset {
	set := render.Tileset{
		First: ref.FirstGID, Image: ref.Image, Grid: ref.Grid, Offset: flipY(ref.Offset), FitCell: ref.FitCell, KeepAspect: ref.KeepAspect,
	}
	for _, t := range tiles {
		tile := render.Tile{Frames: t.Frames}
		if ref.Image == "" {
			tile.Image, tile.Region = t.Image, t.Region
		}
		if own := solidityOf(t.Properties); !own.passable && !layer.passable {
			tile.Solid, tile.OneWay, tile.Shapes = own.solid || layer.solid, own.oneWay || layer.oneWay, c.collisionShapes(t)
		}
		if !reflect.ValueOf(tile).IsZero() {
			tile.ID = t.ID
			set.Tiles = append(set.Tiles, tile)
		}
	}
	return set
}

// collisionShapes returns a tile's convex collision shapes, which are computed once.
func (c *tilesetConverter) collisionShapes(t *tmx.Tile) []render.TileShape {
	if _, known := c.shapes[t]; !known && len(t.Shapes) > 0 {
		c.shapes[t] = convexShapes(t)
	}
	return c.shapes[t]
}

func countPoints(shapes []render.TileShape) (n int) {
	for _, s := range shapes {
		n += len(s.Points)
	}
	return n
}
