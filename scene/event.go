package scene

import events "github.com/diorama/diorama/internal/schedule/scene"

// Lifecycle events. The systems of every active scene hear them, paused or not, and a scene hears its own,
// from Activated to Deactivated. Each has one field, the ID of the scene.
type (
	// Activated is published when a scene starts, and at the end of an active one's restart.
	// It is a struct{ Scene string }.
	Activated = events.Activated
	// Deactivated is published when a scene stops, and at the start of an active one's restart.
	// It is a struct{ Scene string }.
	Deactivated = events.Deactivated
	// Paused is published when another scene is pushed over this one.
	// It is a struct{ Scene string }.
	Paused = events.Paused
	// Resumed is published when a paused scene runs again.
	// It is a struct{ Scene string }.
	Resumed = events.Resumed
)

// Transferred is published when an entity and its descendants have moved to another scene.
// The systems of every active scene hear it, paused or not. Its fields are:
//
//	struct {
//		Entity   entity.ID
//		From, To string
//	}
type Transferred = events.Transferred

// Renamed is published by a load that was told of a scene's new ID, before its upgrade steps and system.Restored.
// Every system hears it, even a disabled one, so that it can correct the IDs of scenes in its state. Its fields are:
//
//	struct{ From, To string }
type Renamed = events.Renamed
