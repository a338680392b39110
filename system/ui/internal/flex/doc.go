// Package flex lays out a retained tree of boxes in rows and columns, as CSS's flexbox does.
//
// Build a tree of [Node] values, give each a [Style], and call [Node.Layout] on the root in every frame.
// Layout reports the nodes whose rectangles changed. Y is down, a rectangle is relative to its parent's
// top left corner, and nothing is rounded. The results have the same bits on every platform.
//
// # Differences from CSS
//
// Every node is "display: flex; box-sizing: border-box", or a leaf with a [Measure] function.
// The zero [Style] has CSS's initial values, except that Shrink is 0 and not 1.
//
// Left out: margins, borders, absolute positions, reversed directions, order, right-to-left layout,
// baseline alignment, aspect ratios, percentages in padding and gaps, and room for scroll bars.
//
// Where CSS leaves the size of content open, the package follows Chromium. The known exception is the width
// of a column that wraps, when its width is auto and its height depends on a percentage that cannot be resolved.
//
// # Cost
//
// A change marks its node and that node's ancestors dirty. Layout visits the dirty nodes, and the nodes
// whose size changed as a result. Their other children answer from a cache. With nothing dirty, Layout
// takes constant time. It allocates only when a node has more children or lines than it had before.
//
// As in a browser, widths are settled before heights. Each node caches its content's sizes,
// so nesting does not multiply the work.
package flex
