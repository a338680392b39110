package motion

import (
	"github.com/go-gl/mathgl/mgl32"

	renderdata "github.com/diorama/diorama/internal/renderdata"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/transform"
	"github.com/diorama/diorama/transform/fmath"
)

// newTweenPasses lists the properties that can be tweened, in the order in which they run. Each row gives the
// tween component, how to read the property and how to write it, and for movement how to turn a change into a [Step].
func newTweenPasses(c *system.Context, log *stepLog) []anyTweenPass {
	return []anyTweenPass{
		newTweenPass(c, log, Position, (*MoveTo).tween, position2d, setPosition2d, stepBetween2d),
		newTweenPass(c, log, Rotation, (*TurnTo).tween, rotation2d, setRotation2d, turnBetween2d),
		newTweenPass(c, log, Scale, (*ScaleTo).tween, scale2d, setScale2d, nil),
		newTweenPass(c, log, Position, (*MoveTo3d).tween, position3d, setPosition3d, stepBetween3d),
		newTweenPass(c, log, Rotation, (*TurnTo3d).tween, rotation3d, setRotation3d, turnBetween3d),
		newTweenPass(c, log, Scale, (*ScaleTo3d).tween, scale3d, setScale3d, nil),
		newTweenPass(c, log, Opacity, (*FadeTo).tween, (*renderdata.Opacity).Alpha, setOpacity, nil),
	}
}

func position2d(t *transform.Transform2d) mgl32.Vec2           { return t.Position }
func rotation2d(t *transform.Transform2d) transform.Rotation2d { return t.Rotation }
func scale2d(t *transform.Transform2d) transform.Scale2d       { return t.Scale }
func position3d(t *transform.Transform3d) mgl32.Vec3           { return t.Position }
func rotation3d(t *transform.Transform3d) transform.Rotation3d { return t.Rotation }
func scale3d(t *transform.Transform3d) transform.Scale3d       { return t.Scale }

// Each setter gives a property its value at some progress of a tween: From at 0, and To at 1. Some easings go beyond both.

func setPosition2d(target *transform.Transform2d, t *Tween[mgl32.Vec2], progress float32) {
	target.Position[0], target.Position[1] = lerp(t.From[0], t.To[0], progress), lerp(t.From[1], t.To[1], progress)
}

func setRotation2d(target *transform.Transform2d, t *Tween[transform.Rotation2d], progress float32) {
	target.Rotation = lerpRotation(t, progress)
}

func setScale2d(target *transform.Transform2d, t *Tween[transform.Scale2d], progress float32) {
	from, to := t.From.Vec2(), t.To.Vec2()
	target.Scale = transform.Scaled(lerp(from[0], to[0], progress), lerp(from[1], to[1], progress))
}

func setPosition3d(target *transform.Transform3d, t *Tween[mgl32.Vec3], progress float32) {
	for i := range target.Position {
		target.Position[i] = lerp(t.From[i], t.To[i], progress)
	}
}

func setRotation3d(target *transform.Transform3d, t *Tween[transform.Rotation3d], progress float32) {
	target.Rotation = lerpRotation(t, progress)
}

func setScale3d(target *transform.Transform3d, t *Tween[transform.Scale3d], progress float32) {
	from, to := t.From.Vec3(), t.To.Vec3()
	target.Scale = transform.Scaled3d(lerp(from[0], to[0], progress), lerp(from[1], to[1], progress), lerp(from[2], to[2], progress))
}

func setOpacity(target *renderdata.Opacity, t *Tween[float32], progress float32) {
	*target = renderdata.Alpha(min(max(lerp(t.From, t.To, progress), 0), 1))
}

// lerp is fmath.Lerp, except that it is exact if the ends are equal. So rounding never disturbs an axis that a tween does not change.
func lerp(from, to, progress float32) float32 {
	if from == to {
		return to
	}
	return fmath.Lerp(from, to, progress)
}

// lerpRotation returns a tween's rotation at some progress. It is exactly From at 0, and exactly To at 1.
func lerpRotation[R interface{ Lerp(R, float32) R }](t *Tween[R], progress float32) R {
	switch progress {
	case 0:
		return t.From
	case 1:
		return t.To
	}
	return t.From.Lerp(t.To, progress)
}
