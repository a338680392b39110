// Package tmx reads the Tiled editor's maps, tilesets and templates, in XML or
// JSON, into one validated model. Package tiled turns that model into entities.
//
// [Read] works in three stages:
//
//  1. A file is unmarshalled into the raw types (raw.go), which serve both formats.
//  2. A reader converts the raw types to a [Map] of [Layer], [Object], [Tileset] and [Property]
//     values. It loads each external tileset and template once, and applies inheritance.
//  3. Once the sizes of all tile layers are known to be within the limits, their cells are
//     decoded in parallel (cells.go) into compact [CellBlock] values (block.go).
//
// # Invariants
//
// The model keeps Tiled's coordinates: pixels, with Y down and angles clockwise. Its paths start at the
// root of the file system. A cell or a tile object names its tile by a global ID (GID): the tileset's
// FirstGID plus the tile's ID within the set. Every GID that a map uses refers to a tile that can be drawn.
//
// Files are not trusted. Sizes are checked against limits.go before memory is allocated for them.
package tmx
