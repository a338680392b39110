package transform

// DrawLayer orders drawing: a higher layer is drawn over a lower one. An
// entity's layer in the world is the sum of its own and its ancestors'. It is
// never scaled, and moves nothing.
type DrawLayer float32

// Ignore is a component that frees an entity from parts of its parent's world
// pose, as a health bar over a spinning ship needs. The entity's descendants
// follow it as usual.
type Ignore struct {
	// Position measures the entity's offset from the world's origin.
	Position bool
	// Rotation leaves the entity and its offset unturned.
	Rotation bool
	// Scale leaves the entity and its offset unscaled, unsheared and unmirrored.
	Scale bool
	// Layer makes the entity's own DrawLayer its layer in the world.
	Layer bool
}
