package render

import "github.com/go-gl/mathgl/mgl32"

// Motion returns how far the entity moved in the world during the latest tick. It is zero after a [Snap], and for an entity in 3D.
func (p *Placement) Motion() mgl32.Vec2 {
	n := &p.store.Nodes[p.slot]
	if p.view == nil || n.MovedTick != uint32(p.store.Tick) {
		return mgl32.Vec2{}
	}
	return mgl32.Vec2{n.Pose.X - n.Previous.X, n.Pose.Y - n.Previous.Y}
}
