// Package bitset holds sets of rows.
package bitset

import "github.com/diorama/diorama/internal/ecs"

// Rows has a bit for each row of a page.
type Rows = ecs.RowSet
