package tiled_test

import (
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"strings"
	"testing"

	"github.com/diorama/diorama/entity"
	"github.com/diorama/diorama/factories/tiled"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
)

type errorCase struct {
	m, want string
	is      error
}

func errorCases() []errorCase {
	set := sheet(1, "")
	data := func(tag, text string) string { return tmx("", set, `<layer name="a">`+tag+text+`</data></layer>`) }
	enemy := func(class, p string) string {
		return tmx("", objects(`<object id="3" name="bat" type="`+class+`">`+properties(p)+`</object>`))
	}
	stale := sheet(1, `<tile id="0"><animation><frame tileid="256"/></animation></tile>`)
	large := `<layer width="8192" height="8192"><data encoding="csv">0</data></layer>`
	return []errorCase{
		{"", "the file is empty", nil},
		{"hello", "neither XML nor JSON", nil},
		{"<map>\n<layer>\n</map>", "line 3: invalid XML", nil},
		{"{\n\"width\": 1,\n}", "line 3: invalid JSON", nil},
		{"{\"class\": \"\xe9\"}", "must be in UTF-8", nil},
		{`{"layers": [{"width": "wide"}]}`, `the key "width" cannot have this value`, nil},
		{`{"width": 16.5}`, `the key "width" cannot have this value: number 16.5`, nil},
		{"{\n\"height\": \"2\",\n\"layers\": [{\"data\": [\"0\"]}]}", `line 2: the key "height" cannot have this value: string; want a number, without quotes`, nil},
		{"{\"layers\": [{\"layers\": [{\"chunks\": [{\"data\": [0,\n0,\n\"0\"]}]}]}]}", "line 3: a cell cannot be a string", nil},
		{"{\"tilesets\": [\n{\"tiles\": [\n{},\n{\"id\": \"1\"}]}]}", `line 4: the key "id" cannot have this value: string`, nil},
		{"{\"tilesets\": [\n{\"tiles\": {\n\"1\": {\n\"image\": 7}}}]}", "line 4: this key cannot have this value: number", nil},
		{"{\"class\": \"true\",\n\"infinite\": \"true\"}", "line 2: want true or false", nil},
		{"{\n\n\"properties\": 7}", "line 3: want a list of properties", nil},
		{`{"width": 16.}`, "invalid JSON", nil},
		{`{"name": "package"}`, "no orientation", nil},
		{`<?xml version="1.0" encoding="runes"?><map/>`, "runes", nil},
		{set, `want a map, and the file holds a "tileset"`, nil},
		{tmx(`tilewidth="0"`), "tile size is 0 by 16", nil},
		{tmx(`orientation="oblique"`), "oblique", tiled.ErrUnsupported},
		{tmx("", set, row(`mode="add"`, "1")), `layer "tiles": the blend mode "add"`, tiled.ErrUnsupported},
		{tmx("", `<imagelayer><image format="png"><data>AA==</data></image></imagelayer>`), "inside the file", tiled.ErrUnsupported},
		{tmx("", `<tileset firstgid="1" source="none.tsx"/>`), "tileset: none.tsx", fs.ErrNotExist},
		{tmx("", strings.Replace(set, "sheet.png", "none.png", 1)), `tileset "sheet": image "none.png"`, fs.ErrNotExist},
		{tmx("", `<tileset firstgid="1" source="a/../../set.tsx"/>`), "leads outside", fs.ErrPermission},
		{tmx("", `<imagelayer><image source="C:\art\a.png"/></imagelayer>`), "is absolute", fs.ErrPermission},
		{tmx("", objects(`<object template="/a.tx"/>`)), "is absolute", fs.ErrPermission},
		{tmx("", objects(`<object id="1" template="a.tx"/>`)), "cycle: a.tx → b.tx → a.tx", nil},
		{tmx("", set, row("", "0,1,257")), `layer "tiles": cell (2, 0): bad tile id 257: the tileset "sheet"`, nil},
		{tmx("", sheet(5, ""), row("", "4")), "bad tile id 4: it is in no tileset", nil},
		{tmx("", `<tileset firstgid="1"><tile id="2"><image source="sheet.png"/></tile></tileset>`, row("", "2")), "bad tile id 2", nil},
		{tmx("", set, objects(`<object id="4" gid="999"/>`)), "object 4: bad tile id 999", nil},
		{tmx("", stale, row("", "2,1")), `cell (1, 0): tileset "sheet": tile 0: bad tile id 256 in its animation`, nil},
		{tmx("", stale, objects(`<object id="4" gid="1"/>`)), `object 4: tileset "sheet": tile 0: bad tile id 256 in its animation`, nil},
		{tmx("", `<tileset><tile x="250" width="9"><image source="sheet.png"/></tile></tileset>`, row("", "1")), "not inside the 256 by 256", nil},
		{tmx("", `<tileset><tile><image source="none.png"/></tile></tileset>`, row("", "1")), `tile 0: image "none.png"`, fs.ErrNotExist},
		{tmx("", set, row("", "1,-1")), `got "-1"`, nil},
		{tmx("", set, row("", "4294967297")), `got "4294967297"`, nil},
		{data(dataTag("csv"), "1,1"), "fewer cells than its 4 by 4", nil},
		{data(dataTag("zlib"), "!"), "bad data", nil},
		{data(dataTag("gzip"), encode(make([]uint32, 16), "zlib")), "bad data", nil},
		{data(dataTag("lzma"), ""), `the compression "lzma"`, tiled.ErrUnsupported},
		{data(dataTag("zlib"), encode(make([]uint32, 16<<20), "zlib")), "more cells than its 4 by 4", nil},
		{data(dataTag("zstd"), encode(make([]uint32, 16<<20), "zstd")), "more cells than its 4 by 4", nil},
		{tmx(`width="2000000000"`), "a side may be 65536", tiled.ErrLimit},
		{tmx("", large, large), "more than 67108864 cells", tiled.ErrLimit},
		{tmx("", strings.Repeat(`<layer width="1" height="65536"><data/></layer>`, 65)), "more than 131072 squares", tiled.ErrLimit},
		{tmx("", sheet(1<<20, "")), "above 1048575", tiled.ErrLimit},
		{tmx("", objects(`<object x="NaN"/>`)), "NaN", tiled.ErrLimit},
		{tmx("", strings.Repeat("<group>", 65), strings.Repeat("</group>", 65)), "groups are nested more than 64", tiled.ErrLimit},
		{tmx("", strings.Repeat("<a/>", 4_000_000)), "may have 4000000", tiled.ErrLimit},
		{tmj(`"layers": [` + strings.Repeat("0,", 4_000_000) + `0]`), "may have 4000000", tiled.ErrLimit},
		{enemy("Enemy", property("hp", "string", "many")), `layer "things": object 3 "bat": property "hp": Enemy: hp: want a whole number, got many`, nil},
		{enemy("Enemy", property("hp", "int", "1.5")), `"1.5" is not a valid int`, nil},
		{enemy("", property("Enemy.sped", "int", "1")), `unknown key "sped" (did you mean "speed"?)`, nil},
		{enemy("Enemy", property("target", "object", "8")), `object 3 "bat": property "target": the map has no object 8`, nil},
		{enemy("Twin", property("anchor", "string", "[0, 0]")), "write Sprite.anchor or Text.anchor", nil},
		{tmx("", set, `<layer width="1" height="1">`+properties(property("Tilemap.chunks", "string", "[{}]"))+dataTag("csv")+`1</data></layer>`), "Chunks are not", nil},
		{enemy("Door", ""), "its Collider: bad shape", nil},
	}
}

func TestABadMapIsReportedCheaplyAndSpawnsNothing(t *testing.T) {
	g, known := game.New(), library()
	before := g.Hash()
	for _, c := range errorCases() {
		files := filesOf(c.m, "a.tx", `<template><object template="b.tx"/></template>`, "b.tx", `{"type": "template", "object": {"template": "a.tx"}}`)
		var from, to runtime.MemStats
		runtime.ReadMemStats(&from)
		_, err := tiled.Spawn(g.GameHome(), files, "m", known)
		runtime.ReadMemStats(&to)
		if text := fmt.Sprint(err); !strings.HasPrefix(text, "m: ") || !strings.Contains(text, c.want) || c.is != nil && !errors.Is(err, c.is) {
			t.Errorf("want %q, got %v", c.want, err)
		}
		if used := to.TotalAlloc - from.TotalAlloc; used > 48<<20 || g.Hash() != before {
			t.Errorf("%s: it took %d bytes, and left %d entities", c.want, used, g.World().Len())
		}
	}
}

func TestTemplatesCannotMultiplyAMapWithoutBound(t *testing.T) {
	files := filesOf(tmx("", objects(strings.Repeat(`<object template="a.tx"/>`, 1001))),
		"a.tx", `<template><object><polyline points="`+strings.Repeat("0,0 ", 10_000)+`"/></object></template>`)
	if _, err := tiled.Load(files, "m", nil); !errors.Is(err, tiled.ErrLimit) {
		t.Error(err)
	}
}

// Whatever loads can be spawned and played.
func FuzzLoad(f *testing.F) {
	const shapes = `<object id="1" width="4" height="9" rotation="30"><capsule/></object><object id="2"><polygon points="0,0 9,0 4,2 0,9"/></object>`
	tile := `<tile id="0" type="Enemy">` + objects(shapes) + `<animation><frame tileid="1" duration="9"/></animation></tile>`
	for _, encoding := range []string{"csv", "", "gzip", "zlib", "zstd"} {
		f.Add(tmx(`orientation="isometric" width="2" height="1"`, sheet(1, tile), `<group><layer>`, dataTag(encoding), encode([]uint32{1, 2}, encoding), `</data></layer></group>`,
			objects(shapes, `<object gid="2684354561" width="5">`+properties(property("target", "object", "1"), property("home", "string", "[1, 2]"))+`</object>`)))
	}
	f.Add(tmj(jsonSheet + `, "infinite": true, "layers": [{"type": "tilelayer", "chunks": [{"x": -1, "width": 2, "height": 1, "data": [1, 0]}]},
		{"type": "imagelayer", "image": "sheet.png", "repeatx": true}, {"type": "objectgroup", "objects": [{"text": {"text": "a"}, "properties": [{"name": "Enemy", "type": "class", "value": {"hp": 1}}]}]}]`))
	f.Fuzz(func(t *testing.T, m string) {
		if _, err := tiled.Load(filesOf(m), "m", library()); err == nil {
			l := play(t, filesOf(m))
			l.ok(l.Step(1))
		} else if !strings.HasPrefix(err.Error(), "m: ") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}

func TestABrokenTileThatTheMapDoesNotUseIsAWarning(t *testing.T) {
	files := filesOf(tmx("",
		sheet(1, `<tile id="1"><animation><frame tileid="256" duration="9"/><frame tileid="2" duration="9"/></animation></tile>`),
		`<tileset firstgid="300" name="props"><tile id="0"><image source="none.png"/></tile>
			<tile id="1" x="250" width="9"><image source="sheet.png"/></tile><tile id="2"><image source="sheet.png"/></tile></tileset>`,
		row("", "1,302")))
	warnings := must.Get(tiled.Load(files, "m", nil)).Summary().Warnings
	for i, want := range []string{`"sheet": tile 1: bad tile id 256 in its animation`, `"props": tile 0: image "none.png"`, `"props": tile 1: its 9 by 256`} {
		if len(warnings) != 3 || !strings.Contains(warnings[i], want) {
			t.Fatalf("want %q among the warnings %q", want, warnings)
		}
	}
	l := play(t, files)
	entity.Get[render.Tilemap](l.World(), l.named("tiles")).Set(0, 0, 2)
	must.Get(raster.Screenshot(l.Game)) // with the frames that are left
}
