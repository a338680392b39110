// Package singleton holds one value of each type.
package singleton

import "github.com/diorama/diorama/internal/ecs"

type (
	// Store holds one value of each type.
	Store = ecs.Values
	// Edits is what some code did to a store.
	Edits = ecs.Edits
)
