package tiled_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/klauspost/compress/zstd"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories/prefabs"
	"github.com/diorama/diorama/factories/tiled"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/motion"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
	"github.com/diorama/diorama/transform"
)

// pixel is the colour of a picture at a point, which tells where a drawn pixel came from.
func pixel(x, y int) color.RGBA { return color.RGBA{uint8(x), uint8(y), 200, 255} }

func picture(width, height int) string {
	img := image.NewRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		img.SetRGBA(i%width, i/width, pixel(i%width, i/width))
	}
	var file strings.Builder
	return must.Get(&file, png.Encode(&file, img)).String()
}

var sheetPicture = picture(256, 256)

// sheet is a set of 256 tiles of 16 pixels, with some more elements.
func sheet(first int, inside string) string {
	return fmt.Sprintf(`<tileset firstgid="%d" name="sheet" tilewidth="16" tileheight="16"><image source="sheet.png"/>%s</tileset>`, first, inside)
}

// tmx is a map of 4 by 4 cells of 16 pixels. The attributes may replace those.
func tmx(attributes string, inside ...string) string {
	return `<map orientation="orthogonal" width="4" height="4" tilewidth="16" tileheight="16" ` + attributes + ">\n" + strings.Join(inside, "\n") + "\n</map>\n"
}

// row is a layer named tiles, of one row.
func row(attributes, cells string) string {
	return fmt.Sprintf(`<layer name="tiles" width="%d" height="1" %s><data encoding="csv">%s</data></layer>`, 1+strings.Count(cells, ","), attributes, cells)
}

func objects(inside ...string) string {
	return `<objectgroup name="things">` + strings.Join(inside, "") + `</objectgroup>`
}

func properties(inside ...string) string {
	return `<properties>` + strings.Join(inside, "") + `</properties>`
}

func property(name, typ, value string) string {
	return fmt.Sprintf(`<property name="%s" type="%s" value="%s"/>`, name, typ, value)
}

// filesOf holds the map as m, the sheet's picture, and more files as pairs of a name and its contents.
func filesOf(m string, more ...string) fstest.MapFS {
	files := fstest.MapFS{"m": {Data: []byte(m)}, "sheet.png": {Data: []byte(sheetPicture)}}
	for i := 0; i < len(more); i += 2 {
		files[more[i]] = &fstest.MapFile{Data: []byte(more[i+1])}
	}
	return files
}

// encode writes cells as csv, or in base64 with a compression or none.
func encode(cells []uint32, encoding string) string {
	if encoding == "csv" {
		var text []byte
		for _, c := range cells {
			text = append(strconv.AppendUint(text, uint64(c), 10), ',')
		}
		return string(text[:len(text)-1])
	}
	raw := must.Get(binary.Append(nil, binary.LittleEndian, cells))
	var packed bytes.Buffer
	var w io.WriteCloser
	switch encoding {
	case "gzip":
		w = must.Get(gzip.NewWriterLevel(&packed, gzip.BestSpeed))
	case "zlib":
		w = must.Get(zlib.NewWriterLevel(&packed, zlib.BestSpeed))
	case "zstd":
		w = must.Get(zstd.NewWriter(&packed, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1)))
	default:
		return base64.StdEncoding.EncodeToString(raw)
	}
	must.Get(w.Write(raw))
	return base64.StdEncoding.EncodeToString(must.Get(&packed, w.Close()).Bytes())
}

func dataTag(encoding string) string {
	if encoding == "csv" {
		return `<data encoding="csv">`
	}
	return `<data encoding="base64" compression="` + encoding + `">`
}

// Enemy and Door are a game's own components.
type (
	Enemy struct {
		HP, Speed int
		Target    entity.ID
		Route     []entity.ID
		Home      mgl32.Vec2
		Tint      color.NRGBA
		Cry       string
		Angry     bool
	}
	Door struct{ To string }
)

func library() *prefabs.Library {
	l := prefabs.New(Enemy{}, Door{})
	return must.Get(l, l.Load(filesOf(`prefabs:
  Enemy: {components: {Enemy: {hp: 10, speed: 3}}, children: [{name: hat}]}
  Door: {components: {Door: {}, Collider: {sensor: true}}}
  Hero: {components: {Body: {}, Collider: {shape: {size: [8, 8]}}, Velocity: {linear: [60, 0]}, Gravity: {}}}
  Twin: {components: {Sprite: {image: own.png}, Text: {}}}
`), "m"))
}

// level is a game whose active scene holds a map.
type level struct {
	*game.Game
	tb testing.TB
	m  *tiled.Map
}

func play(tb testing.TB, files fstest.MapFS) level { return playFile(tb, files, "m") }

func playFile(tb testing.TB, files fstest.MapFS, name string) level {
	tb.Helper()
	m, err := tiled.Load(files, name, library())
	if err != nil {
		tb.Fatal(err)
	}
	l := level{game.New(game.Seed(1)), tb, m}
	render.DisplayOf(l.World()).Assets = files
	l.ok(l.AddScene(scene.New("level", scene.Populate(m.Populate))))
	for _, s := range []system.System{motion.System(), collision.System(), render.System()} {
		l.ok(l.AddSystem("level", s))
	}
	l.ok(l.ActivateScene("level"))
	return l
}

func (l level) ok(err error) {
	if l.tb.Helper(); err != nil {
		l.tb.Fatal(err)
	}
}

func (l level) named(name string) entity.ID {
	id, found := l.World().Named(name)
	if l.tb.Helper(); !found {
		l.tb.Fatalf("no entity is named %q", name)
	}
	return id
}

func component[T any](l level, name string) T {
	l.tb.Helper()
	v, has := entity.Value[T](l.World(), l.named(name))
	if !has {
		l.tb.Fatalf("%q has no %T", name, v)
	}
	return v
}

// screenshot draws 128 by 128 pixels, with the editor's coordinates.
func (l level) screenshot() *image.RGBA {
	l.tb.Helper()
	render.DisplayOf(l.World()).Resize(128, 128)
	must.Get(l.Spawn("level", transform.Transform2d{Position: mgl32.Vec2{64, -64}}, render.Camera2d{}))
	img, err := raster.Screenshot(l.Game)
	l.ok(err)
	return img
}

// colliderAt says what a point of the editor's picture is inside: "solid", "sensor" or "nothing".
func (l level) colliderAt(x, y float32) (found string) {
	l.tb.Helper()
	name := fmt.Sprint("probe", l.Engine().Tick())
	l.ok(l.AddSystem("level", system.New(name, func(c *system.Context) error {
		space, done := collision.SpaceOf(c), false
		system.On(c, func(system.Computation) {
			if done {
				return
			}
			done, found = true, "nothing"
			if len(space.AtPoint(nil, mgl32.Vec2{x, -y}, collision.Filter{Solid: true})) > 0 {
				found = "solid"
			} else if len(space.AtPoint(nil, mgl32.Vec2{x, -y}, collision.Filter{})) > 0 {
				found = "sensor"
			}
		}, system.In(system.React))
		return nil
	})))
	l.ok(l.Step(1))
	return found
}

func paintedBounds(img *image.RGBA) (r image.Rectangle) {
	for i := 3; i < len(img.Pix); i += 4 {
		if x, y := i%img.Stride/4, i/img.Stride; img.Pix[i] != 0 {
			r = r.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	return r
}
