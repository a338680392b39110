// Package text lays text out and draws it.
//
//   - A [Layout] is a string shaped into glyphs and broken into lines. It is measured in ems, so one layout serves every size and zoom.
//   - A [Cache] keeps the layouts of the strings that recent frames used.
//   - A [Drawer] turns a layout into a quad for each glyph, from pictures that are rasterised at their size on the screen.
//   - [Cells] gives the place of each grapheme cluster, for carets and selections.
//
// A layout is made one paragraph at a time, in these steps:
//
//	itemize.go  splits the paragraph into runs, each with one font, one script and one bidi level
//	line.go     shapes the runs of a line, and puts them in visual order
//	wrap.go     chooses where lines end, if the paragraph is too wide for one
//
// Shaping, the bidirectional algorithm and the break opportunities come from github.com/go-text/typesetting.
// Its package shaping is not used: that has no tab stops or soft hyphens, and does not shape a line again after a break.
package text
