// Package kernel multiplies local poses into world matrices, over the raw columns in which
// transforms are stored. Package propagate decides what to compute, and this one does the arithmetic.
//
// [Local2], [Local3], [Global] and [Ignore] have the memory layouts of the public components.
// [Compose2] and [Compose3] compute one matrix. [Trees], [Flat2], [Flat3] and [Mismatch] work in bulk.
//
// # Invariants
//
//   - Each bulk routine has a portable form and, on amd64, an AVX2 form that the purego build tag turns
//     off. Both do the same roundings in the same order and never fuse a multiply with an add, so they give
//     the same bits on every platform. Only the payload of a NaN may differ. Change both forms together:
//     tests compare them bit for bit.
//   - Locations are not checked. Tests run the kernels beside unreadable memory, to show that they
//     touch nothing outside the rows that they are given.
//   - Assembly cannot be preempted, so each call into it does a bounded amount of work.
package kernel
