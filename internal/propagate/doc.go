// Package propagate keeps each entity's GlobalTransform current: its parent's matrix times its local
// pose, and its parent's layer plus its own. It is the engine behind system/propagate and transform.Global.
//
// The world marks the rows that are written as dirty, and a pass visits only the pages that have dirty
// rows. A row is pose-dirty if only its local pose may have changed. It is structure-dirty if it is new
// or has moved, or if its parent, layer or Ignore has changed. A page is linked if its entities are, or
// have been, in a hierarchy. A location is a page's number and a row, packed into 32 bits.
//
// A [Propagator] has two passes. [Propagator.UpdateFlat] computes the dirty rows of unlinked pages in
// place. [Propagator.UpdateTrees] handles linked pages, with these parts:
//
//   - A differ finds the rows that really changed in pages which a cache handed out whole.
//   - The plan lists each tree's nodes, parents first, so that a kernel can compute it with no recursion.
//   - A walker follows the hierarchy's links from a dirty entity. It repairs the plan and sets layers.
//   - A dirtyTrees chooses between walking a small subtree and recomputing its whole tree.
//   - The pageTable tells the kernel where each page's columns are, and a treesJob runs it on many cores.
//
// # Invariants
//
//   - A matrix depends only on the poses above it. So neither the plan's history, nor the choice of how
//     much to recompute, nor the number of cores ever shows in a result.
//   - The kernels do not check locations. Any row that moves is structure-dirty, and the plan is
//     repaired from those rows before a kernel runs over it.
//   - Components are read through the types of package kernel. They hold no pointers, and package
//     transform checks at compile time that their layouts are those of the public types.
//
// # What is slower
//
//   - One huge tree is computed on one core. A parent with no transform does not join its children
//     into one tree.
//   - A structure-dirty entity has its whole subtree walked, at several times the kernel's cost. So has
//     each entity whose GlobalTransform or Ignore a cache hands out for writing.
//   - Once any hierarchy has had a 3D entity or an Ignore, all 2D trees use the full-matrix kernel.
//     Each entity with an Ignore is also computed outside the kernel.
package propagate
