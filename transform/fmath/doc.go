// Package fmath is float32 arithmetic that gives the same bits on every
// platform, for code that changes the state of a game.
//
//	t.Position = fmath.AddScaled2(t.Position, velocity, e.Delta)
//
// # Why
//
// The Go compiler may fuse a*b + c into one instruction that rounds once
// instead of twice. It does on arm64 and with GOAMD64=v3, and does not on wasm,
// so replays and lockstep games drift apart. That goes for the products inside
// mathgl and for the trigonometry of package math too.
//
// This package works on mathgl's types, and rounds every product before it is
// used. Their Add and Sub methods are safe as they are. In arithmetic of your
// own, a conversion forbids fusing:
//
//	health += float32(regeneration * e.Delta)
//
// Converting a float to an integer differs between processors too, if the number
// is NaN or does not fit, as a negative one does not in an unsigned type. [ToInt] is safe:
//
//	cell := fmath.ToInt[int32](position.X() / cellSize)
//
// # Accuracy
//
// Sines, cosines and their inverses are within one unit in the last place, for
// angles of any size. Lengths neither overflow nor vanish on the way, and
// normalising zero gives zero, not NaN. Nothing here allocates.
package fmath
