// Package render (imported as renderdata) declares the drawing data that the simulation also uses: tile maps,
// sprites, animations, colours and their geometry. Collision, motion and factories import it in place of system/render,
// so that a headless server links no font or image code.
//
// Games know these types through aliases in system/render. The package clause says "render" so that reflection, %T
// and error messages print render.Tilemap, the name that a game writes. Package typename likewise stores
// the types under the import path of system/render.
//
// Every exported method of an aliased type is public API. What only the engine needs is therefore
// a function here, such as [FindChunk], and not a method.
package render

import "errors"

// ErrInvalid means that a component or an argument has a value that cannot be used.
var ErrInvalid = errors.New("invalid value")
