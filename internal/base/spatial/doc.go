// Package spatial has the 2D vector, the axis-aligned bounding box (AABB) and the spatial hash grid
// that collision detection and the renderer's culling share.
//
// [Vec] and [Rect] are generic over float32 and float64. They are structs, not arrays, because the
// compiler keeps only structs in registers. Their results are the same, bit for bit, on every platform:
// each product is explicitly converted before it is added, which forbids a fused multiply-add.
//
// [Grid] holds one AABB for each of its caller's items. It finds the items that overlap a still
// or moving box ([Grid.Sweep]) or each other ([Grid.Pairs]). The order of its results depends
// on the history of edits, so a deterministic caller must sort them or be indifferent to their order.
package spatial
