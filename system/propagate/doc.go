// Package propagate describes the transform systems, which keep every GlobalTransform current.
//
// Every game has them: "propagate-flat" for the entities that have never been in a hierarchy, and "propagate-trees" for
// the others. They run for all its entities, first in the Propagate phase. Nothing needs
// to add them or register with them, so the package has nothing to call.
package propagate
