package collision

import (
	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/system/collision/internal/geom"
	"github.com/diorama/diorama/transform"
)

// dropForeignFooting makes a new body forget its floor if its anchor there is not where the body stands.
// That is so for a Body copied from another game, in which the floor's ID names another entity, or will.
// The body would otherwise be carried to the anchor, as if a platform had moved.
func dropForeignFooting(w *entity.World, id entity.ID) {
	body, _ := entity.Value[Body](w, id)
	local, _ := entity.Value[transform.Transform2d](w, id)
	if !body.Footing.Known || body.Footing.Position != local.Position || !body.OnFloor() {
		return // its next move will not use the anchor
	}
	floor, alive := transform.Global(w, body.Floor.Other)
	self, _ := transform.Global(w, id)
	pose, at := globalPose(&floor), geom.Wide(self.Position2d())
	anchor := widePose(&pose).Apply(geom.Vec{X: body.Footing.Anchor[0], Y: body.Footing.Anchor[1]})
	if rounding := 0x1p-16 * (1 + at.Len()); !alive || anchor.Sub(at).Len() > rounding {
		body := entity.Get[Body](w, id)
		body.Floor, body.Footing = Touch{}, Footing{}
	}
}
