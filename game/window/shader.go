package window

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/diorama/diorama/internal/asset"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/transform/fmath"
)

// program is a compiled Kage shader, with the memory in which its uniforms are passed to Ebitengine.
type program struct {
	file     string
	shader   *ebiten.Shader
	uniforms map[string]*uniform // all that the source declares
	values   map[string]any      // Ebitengine's form of those that have been set
	colors   [12]float32         // the value of colorsUniform
}

// uniform holds the value of one variable. Ebitengine passes on the bits of whatever type it is given, so an int or a bool must go as an integer.
type uniform struct {
	integer bool
	floats  []float32
	ints    []int32
}

// compile compiles a shader. With recolor set, the program also applies a colour matrix to the shader's result.
// Each line of an error starts with the file's name, and with the line and the column if it has a place.
func compile(file, source string, recolor bool) (*program, error) {
	syntax, err := parser.ParseFile(token.NewFileSet(), file, source, parser.SkipObjectResolution)
	if err != nil {
		return nil, fmt.Errorf("shader %w", err)
	}
	p := &program{file: file, uniforms: declaredUniforms(syntax), values: map[string]any{}}
	if recolor {
		source, p.values[colorsUniform] = withColorMatrix(source, syntax), p.colors[:]
	}
	if p.shader, err = ebiten.NewShader([]byte(source)); err != nil {
		var lines []error
		for line := range strings.Lines(err.Error()) { // each is "line:column: message", or only a message
			separator := ": "
			if line[0] >= '0' && line[0] <= '9' {
				separator = ":"
			}
			lines = append(lines, fmt.Errorf("shader %s%s%s", file, separator, strings.TrimSpace(line)))
		}
		return nil, errors.Join(lines...)
	}
	return p, nil
}

// declaredUniforms returns a shader's top-level variables, by name.
func declaredUniforms(syntax *ast.File) map[string]*uniform {
	uniforms := map[string]*uniform{}
	for _, declaration := range syntax.Decls {
		group, ok := declaration.(*ast.GenDecl)
		if !ok || group.Tok != token.VAR {
			continue
		}
		for _, spec := range group.Specs {
			variables := spec.(*ast.ValueSpec)
			element := variables.Type
			if array, ok := element.(*ast.ArrayType); ok {
				element = array.Elt
			}
			name, _ := element.(*ast.Ident)
			for _, variable := range variables.Names {
				uniforms[variable.Name] = &uniform{integer: name != nil && (name.Name == "int" || name.Name == "bool" || strings.HasPrefix(name.Name, "ivec"))}
			}
		}
	}
	return uniforms
}

// colorsUniform is the variable that withColorMatrix adds.
const colorsUniform = "DioramaColors"

// withColorMatrix renames a shader's entry point, and appends another that applies a colour matrix to what the first returns.
// The source keeps its line numbers. The colour is premultiplied, so its alpha scales each row's constant, and is the most that a channel can be.
func withColorMatrix(source string, syntax *ast.File) string {
	for _, declaration := range syntax.Decls {
		entry, ok := declaration.(*ast.FuncDecl)
		if !ok || entry.Name.Name != "Fragment" {
			continue
		}
		count, nameAt := min(entry.Type.Params.NumFields(), 4), int(entry.Name.Pos()-syntax.FileStart)
		return source[:nameAt] + "inner" + source[nameAt:] + fmt.Sprintf(`
var %[1]s [3]vec4
func Fragment(%[2]s) vec4 {
	c := innerFragment(%[3]s)
	return vec4(clamp(vec3(dot(%[1]s[0], c), dot(%[1]s[1], c), dot(%[1]s[2], c)), vec3(0), vec3(c.a)), c.a)
}
`, colorsUniform, strings.Join([]string{"p vec4", "q vec2", "r vec4", "s vec4"}[:count], ", "), strings.Join([]string{"p", "q", "r", "s"}[:count], ", "))
	}
	return source
}

// setUniforms brings p.values up to date for a batch. It allocates only when a value has a new length.
func (p *program) setUniforms(call *render.ShaderCall, colors *render.ColorMatrix) error {
	if colors != nil {
		copy(p.colors[0:], colors.R[:])
		copy(p.colors[4:], colors.G[:])
		copy(p.colors[8:], colors.B[:])
	}
	declared := 0
	for name, u := range p.uniforms {
		value, given := call.Uniforms[name]
		if given {
			declared++
		} else if name == "Time" {
			value = []float32{call.Seconds}
		}
		p.setUniform(name, u, value)
	}
	if declared == len(call.Uniforms) {
		return nil
	}
	unknown := slices.DeleteFunc(slices.Sorted(maps.Keys(call.Uniforms)), func(name string) bool { return p.uniforms[name] != nil })
	return fmt.Errorf("shader %s: it has no uniform %s; it has %v", p.file, unknown[0], slices.Sorted(maps.Keys(p.uniforms)))
}

// setUniform copies a value. An empty one is zero.
func (p *program) setUniform(name string, u *uniform, value []float32) {
	if len(value) == 0 {
		delete(p.values, name)
		return
	}
	if len(value) != len(u.floats) || p.values[name] == nil {
		u.floats, u.ints = make([]float32, len(value)), make([]int32, len(value))
		if p.values[name] = u.floats; u.integer {
			p.values[name] = u.ints
		}
	}
	for i, v := range value {
		u.floats[i], u.ints[i] = v, fmath.ToInt[int32](v)
	}
}

// draw submits triangles. It returns an error, and draws nothing, if a uniform's value has the wrong length, at which Ebitengine panics.
func (p *program) draw(dst, src *ebiten.Image, vertices []ebiten.Vertex, indices []uint32, blend ebiten.Blend) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("shader %s: %s", p.file, strings.Replace(fmt.Sprint(fault), "ui: unexpected uniform value", "the wrong number of values", 1))
		}
	}()
	dst.DrawTrianglesShader32(vertices, indices, p.shader, &ebiten.DrawTrianglesShaderOptions{Blend: blend, Uniforms: p.values, Images: [4]*ebiten.Image{src}})
	return nil
}

// CheckShader compiles the source of a Kage shader as a window would, and needs no display.
// An error names the file, the line and the column. It lets a test find a mistake that a screenshot cannot.
func CheckShader(file string, source []byte) error {
	p, err := compile(file, asset.ShaderSource(source), false)
	if err == nil {
		p.shader.Deallocate()
	}
	return err
}
