package render

import renderdata "github.com/diorama/diorama/internal/renderdata"

// Opacity is a component that makes an entity and its descendants see-through. Along a hierarchy the alphas multiply.
// Its one field, Transparency, is 1 minus the alpha, so the zero value is opaque. Alpha() returns the alpha.
//
// It is declared as [renderdata.Opacity].
type Opacity = renderdata.Opacity

// Alpha returns the Opacity that is invisible at 0 and opaque at 1.
func Alpha(a float32) Opacity { return renderdata.Alpha(a) }

// Visibility is a component that can hide an entity and its descendants. The zero value shows them.
type Visibility struct{ Hidden bool }
