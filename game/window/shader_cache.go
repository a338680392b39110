package window

import "github.com/diorama/diorama/system/render"

// The shaders that only read a texture, by [render.Filter]. They are for a batch that has a colour matrix and no shader of its own.
var filterShaders = [...]render.ShaderCall{
	render.Nearest: {File: "nearest", Source: `//kage:unit pixels
package main
func Fragment(dst vec4, src vec2, tint vec4) vec4 { return imageSrc0UnsafeAt(src) * tint }
`},
	render.Linear: {File: "linear", Source: `//kage:unit pixels
package main
func Fragment(dst vec4, src vec2, tint vec4) vec4 {
	low, high := src-0.5, src+0.5
	weight := fract(high)
	top := mix(imageSrc0UnsafeAt(low), imageSrc0UnsafeAt(vec2(high.x, low.y)), weight.x)
	bottom := mix(imageSrc0UnsafeAt(vec2(low.x, high.y)), imageSrc0UnsafeAt(high), weight.x)
	return mix(top, bottom, weight.y) * tint
}
`},
}

// shaderCache compiles each shader on its first use, and reports each fault once.
type shaderCache struct {
	onError  func(error)
	programs map[programKey]compiled
	reported map[string]bool // by the error's text
}

type programKey struct {
	file             string
	builtIn, recolor bool
}

type compiled struct {
	source  string
	program *program // nil if the source does not compile
}

func newShaderCache(onError func(error)) shaderCache {
	return shaderCache{onError: onError, programs: map[programKey]compiled{}, reported: map[string]bool{}}
}

// prepare returns the program for a shader and a colour matrix, which may be nil, with its uniforms set. It is nil if the shader does not compile.
func (c *shaderCache) prepare(call *render.ShaderCall, colors *render.ColorMatrix, builtIn bool) *program {
	key := programKey{call.File, builtIn, colors != nil}
	entry, known := c.programs[key]
	if !known || entry.source != call.Source { // the source changes if the display is given other assets
		if entry.program != nil {
			entry.program.shader.Deallocate()
		}
		p, err := compile(call.File, call.Source, key.recolor)
		c.report(err)
		entry = compiled{call.Source, p}
		c.programs[key] = entry
	}
	if entry.program != nil {
		c.report(entry.program.setUniforms(call, colors))
	}
	return entry.program
}

// report passes on an error that is new. A nil err does nothing.
func (c *shaderCache) report(err error) {
	if err != nil && !c.reported[err.Error()] {
		c.reported[err.Error()] = true
		c.onError(err)
	}
}
