package kernel

import (
	"math"
	"math/rand/v2"
	"unsafe"
)

const pageRows = 1 << RowBits

// world is pages of rows, stored as a game stores them.
type world struct {
	pages   []Page
	globals [][]Global
	locals2 [][]Local2
	locals3 [][]Local3
}

// newWorld returns the page that holds the identity, and one of each kind given,
// filled with poses that stay finite down a chain of any length.
func newWorld(rows int, kinds ...PageKind) *world {
	random := rand.New(rand.NewPCG(1, 2))
	w := &world{}
	for _, kind := range append([]PageKind{NoPose}, kinds...) {
		globals := make([]Global, rows)
		page := Page{Global: unsafe.Pointer(&globals[0]), Kind: kind}
		var locals2 []Local2
		var locals3 []Local3
		for i := range globals {
			globals[i].matrix = Identity()
			globals[i].SetLayer(float32(i))
		}
		switch kind {
		case Pose2d, Planar2d:
			locals2 = make([]Local2, rows)
			for i := range locals2 {
				sin, cos := math.Sincos(random.Float64() * 7)
				locals2[i] = Local2{X: random.Float32(), Y: random.Float32(), Cos: Bias(float32(cos)), Sin: float32(sin)}
			}
			page.Local = unsafe.Pointer(&locals2[0])
		case Pose3d:
			locals3 = make([]Local3, rows)
			for i := range locals3 {
				sin, cos := math.Sincos(random.Float64() * 7)
				locals3[i] = Local3{
					X: random.Float32(), Y: random.Float32(), Z: random.Float32(),
					QX: float32(sin * 2 / 7), QY: float32(sin * 3 / 7), QZ: float32(sin * 6 / 7), QW: Bias(float32(cos)),
				}
			}
			page.Local = unsafe.Pointer(&locals3[0])
		}
		w.pages, w.globals = append(w.pages, page), append(w.globals, globals)
		w.locals2, w.locals3 = append(w.locals2, locals2), append(w.locals3, locals3)
	}
	return w
}
