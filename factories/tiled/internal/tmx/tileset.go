package tmx

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/render"
)

var alignments = map[string]mgl32.Vec2{
	"topleft": {0, 0}, "top": {0.5, 0}, "topright": {1, 0},
	"left": {0, 0.5}, "center": {0.5, 0.5}, "right": {1, 0.5},
	"bottomleft": {0, 1}, "bottom": {0.5, 1}, "bottomright": {1, 1},
}

// tilesetRefs reads the tilesets of a map or a template, and sorts them by FirstGID.
// An empty tileset has the same FirstGID as the next one, and is dropped.
func (r *reader) tilesetRefs(raws []rawTileset) ([]TilesetRef, error) {
	var sets []TilesetRef
	for i := range raws {
		set, err := r.tileset(&raws[i])
		if err != nil {
			return nil, err
		}
		first := max(raws[i].FirstGID, 1)
		if first > MaxTile || first+set.Count > MaxTile+1 {
			return nil, fmt.Errorf("tileset %.200q: %w: its tile ids go above %d", set.Name, ErrLimit, MaxTile)
		}
		sets = append(sets, TilesetRef{first, set})
	}
	return sortKeepingLast(sets, func(a, b TilesetRef) int { return cmp.Compare(a.FirstGID, b.FirstGID) }), nil
}

// tileset reads a tileset that is embedded in the current file, or loads an external one.
func (r *reader) tileset(raw *rawTileset) (*Tileset, error) {
	set := &Tileset{Broken: map[uint32]error{}}
	if raw.Source == "" {
		if err := r.readTileset(set, raw); err != nil {
			return nil, fmt.Errorf("tileset %.200q: %w", raw.Name, err)
		}
		return set, nil
	}
	name, err := r.resolveLocalPath(raw.Source)
	if err == nil && r.tilesets[name] == nil {
		var external rawTileset
		err = r.withFile(name, "tileset", &external, func() error { return r.readTileset(set, &external) })
		r.tilesets[name] = set
	}
	if err != nil {
		return nil, fmt.Errorf("tileset: %w", err)
	}
	return r.tilesets[name], nil
}

// readTileset fills in s from raw. It adds the tiles in the order of their IDs, and then checks the frames of their animations.
func (r *reader) readTileset(s *Tileset, raw *rawTileset) (err error) {
	s.Name, s.Offset = raw.Name, mgl32.Vec2{raw.TileOffset.X, raw.TileOffset.Y}
	s.FitCell, s.KeepAspect = raw.TileRenderSize == "grid", raw.FillMode == "preserve-aspect-fit"
	switch {
	case raw.ObjectAlignment != "" && raw.ObjectAlignment != "unspecified":
		s.Alignment, err = parseEnum("object alignment", raw.ObjectAlignment, alignments)
	case r.result.Layout.Kind == render.Isometric:
		s.Alignment = alignments["bottom"]
	default:
		s.Alignment = alignments["bottomleft"]
	}
	if g := raw.Grid; g.Orientation == "isometric" {
		s.IsometricCell, err = mgl32.Vec2{float32(g.Width), float32(g.Height)}, cmp.Or(err, checkSize("the grid", 1, g.Width, g.Height))
	}
	if err := cmp.Or(err, checkRange("the tile offset", s.Offset[:]...), r.readSheet(s, raw)); err != nil {
		return err
	}
	byID := map[uint32]*rawTile{}
	for i := range raw.Tiles {
		byID[raw.Tiles[i].ID] = &raw.Tiles[i]
	}
	for id, properties := range raw.TileProperties {
		byID[id] = cmp.Or(byID[id], &rawTile{ID: id})
		byID[id].Properties = properties
	}
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		if err := r.addTile(s, byID[id]); err != nil {
			return fmt.Errorf("tile %d: %w", id, err)
		}
	}
	stale := func(f render.TileFrame) bool { return s.Tile(f.ID) == nil }
	for _, t := range s.Tiles {
		if i := slices.IndexFunc(t.Frames, stale); i >= 0 {
			r.markBroken(s, t.ID, fmt.Errorf("bad tile id %d in its animation", t.Frames[i].ID))
			t.Frames = slices.DeleteFunc(t.Frames, stale) // the map may not use the tile, but the game may still put it in a cell
		}
	}
	return nil
}

// markBroken records a warning about a tile. It becomes an error only if the map uses the tile.
func (r *reader) markBroken(s *Tileset, id uint32, why error) {
	s.Broken[id] = fmt.Errorf("tileset %.200q: tile %d: %w", s.Name, id, why)
	r.result.Warnings = append(r.result.Warnings, s.Broken[id].Error())
}

// readSheet divides the set's image, if it has one, into a grid of tiles.
// As in the editor, the image file's size counts, and not the size that the tileset declares.
func (r *reader) readSheet(s *Tileset, raw *rawTileset) (err error) {
	var size image.Point
	if s.Image, size, err = r.image(raw.Image, raw.TransparentColor); err != nil || s.Image == "" {
		return err
	}
	if err := cmp.Or(checkSize("the tile size", 1, raw.TileWidth, raw.TileHeight),
		checkSize("the margin by the spacing", 0, raw.Margin, raw.Spacing)); err != nil {
		return err
	}
	fit := func(length, tile int) int { return max(0, length-raw.Margin+raw.Spacing) / (tile + raw.Spacing) }
	columns := fit(size.X, raw.TileWidth)
	s.Count = uint32(columns * fit(size.Y, raw.TileHeight))
	s.Grid = render.Grid{
		Width: int32(raw.TileWidth), Height: int32(raw.TileHeight), Margin: int32(raw.Margin), Spacing: int32(raw.Spacing), Columns: int32(columns),
	}
	return nil
}

// addTile adds a tile that the file describes. It skips a tile that has no image, as when the sheet has shrunk.
func (r *reader) addTile(s *Tileset, raw *rawTile) (err error) {
	t := s.Tile(raw.ID)
	if s.Image == "" {
		t, err = r.collectionTile(s, raw)
	}
	if t == nil {
		return err
	}
	s.Tiles, s.Count = append(s.Tiles, t), max(s.Count, t.ID+1)
	t.Class = cmp.Or(raw.Type, raw.Class)
	for _, f := range raw.Animation {
		t.Frames = append(t.Frames, render.TileFrame{ID: f.TileID, Seconds: float32(f.Duration) / 1000})
	}
	if raw.ObjectGroup != nil {
		if t.Shapes, err = r.objects(raw.ObjectGroup.Objects, nil); err != nil {
			return err
		}
	}
	t.Properties, err = r.properties(raw.Properties)
	return err
}

// collectionTile returns a tile of a collection, or nil if its picture has gone or shrunk.
func (r *reader) collectionTile(s *Tileset, raw *rawTile) (*Tile, error) {
	name, size, err := r.image(raw.Image, "")
	if errors.Is(err, fs.ErrNotExist) {
		r.markBroken(s, raw.ID, err)
		return nil, nil
	}
	if err != nil || name == "" {
		return nil, err
	}
	if raw.ID > MaxTile {
		return nil, fmt.Errorf("%w: its id is above %d", ErrLimit, MaxTile)
	}
	x, y, width, height := raw.X, raw.Y, cmp.Or(raw.Width, size.X), cmp.Or(raw.Height, size.Y)
	if min(x, y) < 0 || min(width, height) < 1 || width > size.X-x || height > size.Y-y {
		r.markBroken(s, raw.ID, fmt.Errorf("its %d by %d pixels at (%d, %d) are not inside the %d by %d of %q", width, height, x, y, size.X, size.Y, name))
		return nil, nil
	}
	return &Tile{Set: s, ID: raw.ID, Image: name, Region: render.Crop(int32(x), int32(y), int32(width), int32(height))}, nil
}
