// Package extract is the first stage of a frame. It keeps the renderer's own copy of one scene's drawable
// entities, and brings that up to date from what changed. Nothing in the copy is game state.
//
// The copy of one entity is a [Node], and its slot is its index in the arrays of the copy. The copy exists for two reasons.
// It holds each entity's last two poses (world transforms), between which frames interpolate. And it packs into one
// cache line all that a plain sprite needs: an entity that draws only a Sprite, through the 2D camera.
//
//   - [Store] is the copy: plain arrays, indexed by slot, that the later stages (cull, draworder and batch) read.
//   - [Extractor] fills a Store from the scene's caches (cached queries). It has a [Tracker] for each type of component that it follows.
//   - [Styles] works out what an entity inherits from its ancestors: opacity, Y sorting, screen anchor, parallax and material.
//   - [Smoother] has the nodes that a rollback corrected glide to their new poses.
//   - [AncestorSet] lets a later stage look at an ancestor once a frame, however many nodes depend on it.
//
// # Invariants
//
// Slot 0 stands for no entity. Any other slot belongs to one entity index until the store is cleared,
// so an entity that reuses a dead one's index reuses its slot. A slot whose node has no Components is empty.
// The table of slots is as long as the highest entity index that the scene has met.
//
// Whenever a node's bounds or its sort key may have changed, its slot is put in [Store.Dirty].
// The exception is an [Active] node that only moved or grew, since active nodes are tested against the view in every frame anyway.
package extract
