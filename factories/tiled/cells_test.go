package tiled_test

import (
	"fmt"
	"image"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl32"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/diorama/diorama/factories/tiled"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/internal/testing/proptest"
	"github.com/diorama/diorama/system/render"
)

const jsonSheet = `"tilesets": [{"firstgid": 1, "name": "sheet", "tilewidth": 16, "tileheight": 16, "image": "sheet.png"}]`

func tmj(rest string) string {
	return `{"orientation": "orthogonal", "width": 4, "height": 4, "tilewidth": 16, "tileheight": 16, ` + rest + `}`
}

func TestEveryEncodingGivesTheCellsThatWereWritten(t *testing.T) {
	proptest.Check(t, func(rt *rapid.T) {
		encoding := rapid.SampledFrom([]string{"csv", "", "gzip", "zlib", "zstd", "tags"}).Draw(rt, "encoding")
		json := encoding != "tags" && rapid.Bool().Draw(rt, "json")
		want := map[image.Point]render.Cell{}
		var chunks []string
		for i := range rapid.IntRange(1, 3).Draw(rt, "chunks") {
			x, y := 100-100*i-rapid.IntRange(0, 50).Draw(rt, "x"), rapid.IntRange(-70, 70).Draw(rt, "y")
			width, height := rapid.IntRange(1, 40).Draw(rt, "width"), rapid.IntRange(1, 40).Draw(rt, "height")
			cells := make([]uint32, width*height)
			for range rapid.IntRange(0, 12).Draw(rt, "tiles") {
				at := rapid.IntRange(0, len(cells)-1).Draw(rt, "at")
				cells[at] = rapid.Uint32Range(1, 256).Draw(rt, "tile") | rapid.Uint32Range(0, 15).Draw(rt, "flips")<<28
				want[image.Pt(x+at%width, y+at/width)] = render.Cell(cells[at])
			}
			form, text := `<chunk x="%d" y="%d" width="%d" height="%d">%s</chunk>`, "\n  "+encode(cells, encoding)+"\n "
			if encoding == "tags" {
				text = `<tile gid="` + strings.ReplaceAll(encode(cells, "csv"), ",", `"/><tile gid="`) + `"/>`
			} else if json {
				if form, text = `{"x": %d, "y": %d, "width": %d, "height": %d, "data": %s}`, "["+text+"]"; encoding != "csv" {
					text = `"` + strings.ReplaceAll(encode(cells, encoding), "/", `\/`) + `"`
				}
			}
			chunks = append(chunks, fmt.Sprintf(form, x, y, width, height, text))
		}
		m := tmx(`infinite="1"`, sheet(1, ""), `<layer name="tiles">`, strings.Replace(dataTag(encoding), dataTag("tags"), "<data>", 1), strings.Join(chunks, ""), `</data></layer>`)
		if json {
			m = tmj(fmt.Sprintf(`"infinite": true, %s, "layers": [{"type": "tilelayer", "name": "tiles", "compression": %q, "chunks": [%s]}]`,
				jsonSheet, strings.TrimPrefix(encoding, "csv"), strings.Join(chunks, ",")))
		}
		tiles, used := component[render.Tilemap](play(t, filesOf(m)), "tiles"), 0
		for at, c := range want {
			if got := tiles.At(int32(at.X), int32(at.Y)); got != c {
				rt.Fatalf("cell %v is %#x, want %#x", at, got, c)
			}
		}
		for _, chunk := range tiles.Chunks {
			used += int(chunk.Used)
		}
		if used != len(want) {
			rt.Fatalf("there are %d tiles, want %d", used, len(want))
		}
	})
}

func TestAChunkMayLieAtNegativeCoordinates(t *testing.T) {
	l := play(t, filesOf(tmx(`infinite="1"`, sheet(1, ""),
		`<layer name="tiles"><data encoding="csv"><chunk x="-16" y="-16" width="16" height="16">`+strings.Repeat("0,", 255)+`3</chunk></data></layer>`)))
	tiles := component[render.Tilemap](l, "tiles")
	if x, y := tiles.CellAt(mgl32.Vec2{-1, 1}); x != -1 || y != -1 || tiles.At(x, y) != 3 {
		t.Errorf("pixel (-1, -1) is in cell (%d, %d), which has tile %d", x, y, tiles.At(x, y))
	}
	if got := l.m.Bounds(); got != (render.Rect{Min: mgl32.Vec2{-256, 0}, Max: mgl32.Vec2{0, 256}}) {
		t.Errorf("the bounds are %v", got)
	}
}

func TestALayersOffsetWidensTheFrameAndNotTheBounds(t *testing.T) {
	m, err := tiled.Load(fstest.MapFS{"m.tmx": {Data: []byte(`<map orientation="orthogonal" width="4" height="2" tilewidth="16" tileheight="16">
		<imagelayer name="sky" offsetx="-90" offsety="100"/></map>`)}}, "m.tmx", nil)
	if err != nil {
		t.Fatal(err)
	}
	want := [2]render.Rect{{Min: mgl32.Vec2{0, -32}, Max: mgl32.Vec2{64, 0}}, {Min: mgl32.Vec2{-90, -132}, Max: mgl32.Vec2{64, 0}}}
	if got := [2]render.Rect{m.Bounds(), m.Frame()}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAMapIsTheSameHoweverItWasSaved(t *testing.T) {
	body := tmx("", `<tileset firstgid="1" source="forêt d'été/set.tsx"/>`, row("", "1,\n2"), `<unknown><layer/></unknown>`,
		objects(`<object id="1" name="café crème" x="3">`, properties("<property name=\"say\">un\ndeux</property>"), `</object>`))
	json := tmj(`"tilesets": [{"firstgid": 1, "source": "forêt d'été\/set.tsx"}],
		"layers": [{"type": "tilelayer", "name": "tiles", "width": 2, "height": 1, "data": [1,
		2]}, {"type": "objectgroup", "name": "things", "objects": [{"id": 1, "name": "café crème", "x": 3, "properties": [{"name": "say", "value": "un\ndeux"}]}]}]`)
	declared := func(name string) string { return `<?xml version="1.0" encoding="` + name + "\"?>\n" + body }
	hash := func(m string) uint64 {
		return play(t, filesOf(m, "forêt d'été/set.tsx", strings.Replace(sheet(0, ""), "sheet.png", "../sheet.png", 1))).Hash()
	}
	want := hash(body)
	for name, m := range map[string]string{
		"CRLF":            strings.ReplaceAll(body, "\n", "\r\n"),
		"byte-order mark": "\ufeff" + declared("UTF-8"),
		"Latin-1":         must.Get(charmap.ISO8859_1.NewEncoder().String(declared("ISO-8859-1"))),
		"Mac Roman":       must.Get(charmap.Macintosh.NewEncoder().String(declared("macintosh"))),
		"UTF-16":          must.Get(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(declared("UTF-16"))),
		"backslashes":     strings.Replace(body, "/set", `\set`, 1),
		"doctype":         `<!DOCTYPE map SYSTEM "map.dtd">` + body,
		"JSON":            json,
		"JSON on Windows": "\ufeff" + strings.ReplaceAll(json, "\n", "\r\n"),
		"JSON in UTF-16":  must.Get(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(json)),
		"JSON with 16.0":  strings.NewReplacer(`": 1,`, `": 1.0,`, `": 2,`, `": 0.2e1,`, "2]", "2.000]").Replace(json),
		"JSON before 1.2": strings.Replace(json, `[{"name": "say", "value": "un\ndeux"}]`, `{"say": "un\ndeux"}`, 1),
	} {
		if hash(m) != want {
			t.Errorf("%s gives another game", name)
		}
	}
	if hash(strings.Replace(body, "deux", "trois", 1)) == want {
		t.Error("the hash does not see properties")
	}
}

func TestTilesHaveTheirClassAndProperties(t *testing.T) {
	for _, m := range []string{
		tmx("", sheet(1, `<tile id="4" type="Ice">`+properties(property("grip", "float", "0.25"))+`</tile>`)),
		tmj(strings.Replace(jsonSheet, "}", `, "tiles": [{"id": 4, "class": "Ice", "properties": [{"name": "grip", "type": "float", "value": 0.25}]}]}`, 1)),
		tmj(strings.Replace(jsonSheet, "}", `, "tiles": {"4": {"type": "Ice"}}, "tileproperties": {"4": {"grip": 0.25}}}`, 1)),
	} {
		level := must.Get(tiled.Load(filesOf(m), "m", nil))
		class, properties := level.Tile(5 | render.FlipX)
		if grip, _ := properties.Get("grip"); class != "Ice" || grip.Number != 0.25 {
			t.Errorf("%s: tile 5 is a %q with %v", m, class, properties)
		}
		if class, _ := level.Tile(0); class != "" {
			t.Errorf("an empty cell is a %q", class)
		}
	}
}

func TestOnlyWholeNumbersLoseTheirFractions(t *testing.T) {
	l := play(t, filesOf(tmj(`"layers": [{"type": "objectgroup", "objects": [{"id": 7.0, "name": "a \" 1.0", "type": "Enemy", "width": 2.5,
		"properties": [{"name": "hp", "type": "int", "value": 30.0}]}]}]`)))
	const name = `a " 1.0`
	if o, e := component[tiled.Object](l, name), component[Enemy](l, name); o.ID != 7 || o.Size[0] != 2.5 || e.HP != 30 {
		t.Errorf("the object is %+v, with %+v", o, e)
	}
}
