package render

import (
	"maps"
	"slices"

	"github.com/diorama/diorama/internal/asset"
	"github.com/diorama/diorama/internal/asset/assetfs"
	"github.com/diorama/diorama/system/render/internal/displaylist"
)

// Shader is a component that draws an entity and its descendants through a Kage shader, unless a descendant has a
// Shader of its own. As a field of a [Viewport], it redraws a camera's whole picture.
//
// Image 0 of the shader is the sprite's picture, one letter or tile, or the camera's picture, and
// the colour that it is given is the tint, premultiplied. Only a window runs shaders: system/render/raster draws without them.
type Shader struct {
	// File is the path of the shader's source in the display's assets. With none, there is no shader.
	File string
	// Uniforms has the value of each of the shader's variables, by name: one number for a float, an int or a bool, and
	// several for a vector, a matrix or an array. One that is left out is zero, except that Time is the scene's time in seconds.
	Uniforms map[string][]float32
}

// Set gives a uniform a value. It allocates only the first time.
func (s *Shader) Set(name string, value ...float32) {
	if old := s.Uniforms[name]; len(old) == len(value) {
		copy(old, value)
		return
	}
	if s.Uniforms == nil {
		s.Uniforms = map[string][]float32{}
	}
	s.Uniforms[name] = slices.Clone(value)
}

// shaderCalls loads the source of each shader once, and hands out the [ShaderCall]s of a frame. The zero value is empty.
type shaderCalls struct {
	sources map[string]shaderSource
	pool    []*ShaderCall
	used    int // how many of pool this frame has
}

type shaderSource struct {
	text string
	err  error
}

// call returns what a batch needs in order to run a shader. It is nil for no shader, and for one whose fault the game tolerates.
func (c *shaderCalls) call(assets *assetfs.Source, s *Shader, seconds float64) (*ShaderCall, error) {
	if s.File == "" {
		return nil, nil
	}
	source, known := c.sources[s.File]
	if !known {
		if c.sources == nil {
			c.sources = map[string]shaderSource{}
		}
		source.text, source.err = asset.ReadShader(assets.FS(), s.File)
		c.sources[s.File] = source
	}
	if source.err != nil {
		if assets.Tolerate(source.err) {
			return nil, nil
		}
		return nil, source.err
	}
	if c.used > 0 { // neighbours that get the same call can share a batch
		if last := c.pool[c.used-1]; last.File == s.File && last.Seconds == float32(seconds) && maps.EqualFunc(last.Uniforms, s.Uniforms, slices.Equal) {
			return last, nil
		}
	}
	if c.used == len(c.pool) {
		c.pool = append(c.pool, new(ShaderCall))
	}
	call := c.pool[c.used]
	c.used++
	*call = displaylist.ShaderCall{File: s.File, Source: source.text, Uniforms: s.Uniforms, Seconds: float32(seconds)}
	return call, nil
}
