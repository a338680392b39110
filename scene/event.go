package scene

import "github.com/diorama/diorama/entity"

// Lifecycle events. The systems of every active scene hear them, paused or not,
// and a scene hears its own, from Activated to Deactivated.
type (
	// Activated is published when a scene starts, and at the end of an active one's restart.
	Activated struct{ Scene string }
	// Deactivated is published when a scene stops, and at the start of an active one's restart.
	Deactivated struct{ Scene string }
	// Paused is published when another scene is pushed over this one.
	Paused struct{ Scene string }
	// Resumed is published when a paused scene runs again.
	Resumed struct{ Scene string }
	// Transferred is published when an entity and its descendants have crossed to another scene.
	Transferred struct {
		Entity   entity.ID
		From, To string
	}
)

// Renamed is published by a load that was told of a scene's new ID, before its upgrade steps and system.Restored.
// Every system hears it, even a disabled one, so that it can correct the IDs of scenes in its state.
type Renamed struct{ From, To string }
