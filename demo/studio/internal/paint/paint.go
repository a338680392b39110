// Package paint makes the demo's pictures from one palette. Figures are grids of letters in text files,
// and scenery is computed.
package paint

import "image"

// Pictures returns the art by name. A sheet is a row of equal cells, in which figures face right.
func Pictures() map[string]image.Image {
	pictures := map[string]image.Image{}
	for name, c := range map[string]canvas{
		"player":     player(),
		"fox":        bottomAlignedSheet(16, 16, loadFigures("fox")...),
		"scorpion":   scorpion(),
		"bat":        centredSheet(16, 16, mirrored(loadFigures("bat"))...),
		"mummy":      bottomAlignedSheet(16, 24, loadFigures("mummy")...),
		"items":      centredSheet(16, 16, loadFigures("items")...),
		"sun":        sun(),
		"puff":       sideBySide(loadFigures("puff")...),
		"torch":      sideBySide(loadFigures("torch")...),
		"glow":       glow(),
		"door":       sideBySide(door(false), door(true)),
		"shrine":     shrine(),
		"cactus":     bottomAlignedSheet(16, 32, loadFigures("cactus")...),
		"palm":       palm(),
		"tumbleweed": centredSheet(12, 12, loadFigures("tumbleweed")...),
		"pyramid":    pyramid(),
		"statue":     bottomAlignedSheet(32, 48, loadFigures("statue")...),
		"platform":   platform(),
		"sky":        sky(),
		"far":        farDunes(),
		"near":       nearDunes(),
		"clouds":     clouds(),
		"title":      title(),
		"tiles":      tiles(),
	} {
		pictures[name] = c.image()
	}
	return pictures
}
