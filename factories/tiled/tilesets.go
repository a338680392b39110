package tiled

import (
	"reflect"
	"strconv"

	"github.com/diorama/diorama/factories/tiled/internal/tmx"
	"github.com/diorama/diorama/system/render"
)

// loneCellCost is what a tile map of one cell counts as, in items: it takes a whole chunk.
const loneCellCost = 100

// solidity is what the properties solid and one_way say of a tile, or of all the tiles of a layer.
type solidity struct{ solid, passable, oneWay bool }

func solidityOf(properties []tmx.Property) (s solidity) {
	for _, p := range properties {
		switch set, err := strconv.ParseBool(p.Text); { // the editor makes a string unless it is told otherwise
		case err != nil:
		case p.Name == "solid":
			s.solid, s.passable = set, !set
		case p.Name == "one_way":
			s.oneWay = set
		}
	}
	return s
}

// tilesets returns the map's sets as a tile layer of some solidity has them.
func (b *builder) tilesets(layer solidity) ([]render.Tileset, error) {
	sets, known := b.sets[layer]
	for _, use := range b.grid.Tilesets {
		tiles := use.Tiles
		if (layer.solid || layer.oneWay) && use.Image != "" {
			tiles = make([]*tmx.Tile, use.Count)
			for id := range use.Count {
				tiles[id] = use.Tile(id)
			}
		}
		items := 1 + len(tiles)
		for _, t := range tiles {
			items += len(t.Frames) + pointsIn(b.tileShapes(use.Tileset, t))
		}
		if err := b.budget.Spend(items); err != nil {
			return nil, err
		}
		if !known {
			sets = append(sets, b.tileset(use, tiles, layer))
		}
	}
	b.sets[layer] = sets
	return sets, nil
}

func (b *builder) tileset(use tmx.TilesetRef, tiles []*tmx.Tile, layer solidity) render.Tileset {
	set := render.Tileset{
		First: use.FirstGID, Image: use.Image, Grid: use.Grid, Offset: up(use.Offset), FitCell: use.FitCell, KeepAspect: use.KeepAspect,
	}
	for _, t := range tiles {
		tile := render.Tile{Frames: t.Frames}
		if use.Image == "" {
			tile.Image, tile.Region = t.Image, t.Region
		}
		if own := solidityOf(t.Properties); !own.passable && !layer.passable {
			tile.Solid, tile.OneWay, tile.Shapes = own.solid || layer.solid, own.oneWay || layer.oneWay, b.tileShapes(use.Tileset, t)
		}
		if !reflect.ValueOf(tile).IsZero() {
			tile.ID = t.ID
			set.Tiles = append(set.Tiles, tile)
		}
	}
	return set
}

func pointsIn(shapes []render.TileShape) (n int) {
	for _, s := range shapes {
		n += len(s.Points)
	}
	return n
}
