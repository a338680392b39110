// Package scene declares the scene events, which package schedule publishes and the public package scene exports.
//
// The public package imports schedule, so both import this leaf. The two packages have one name so
// that reflection and messages print "scene.Activated". The public package documents each event.
package scene

import "github.com/diorama/diorama/internal/ecs/entity"

type (
	// Activated reports that a scene has started.
	Activated struct{ Scene string }
	// Deactivated reports that a scene is stopping.
	Deactivated struct{ Scene string }
	// Paused reports that another scene has been pushed over this one.
	Paused struct{ Scene string }
	// Resumed reports that a paused scene runs again.
	Resumed struct{ Scene string }
	// Transferred reports that an entity and its descendants have moved to another scene.
	Transferred struct {
		Entity   entity.ID
		From, To string
	}
	// Renamed reports that a load has given a saved scene a new ID.
	Renamed struct{ From, To string }
)
