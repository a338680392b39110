package tiled_test

import (
	"fmt"
	"image"
	"image/color"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
	"github.com/diorama/diorama/transform"
)

func TestFlipsTurnTilesAnimationsObjectsAndColliders(t *testing.T) {
	const (
		corner    = `<objectgroup><object width="4" height="4"/></objectgroup>`
		animation = `<animation><frame tileid="1" duration="100"/><frame tileid="2" duration="300"/></animation>`
	)
	// Where the tile's top left corner goes, for a turn of 0°, 90°, 180° and 270°.
	for gid, at := range map[uint32]image.Point{278: {0, 0}, 2684354838: {15, 0}, 3221225750: {15, 15}, 1610613014: {0, 15}} {
		for _, body := range []string{row("", fmt.Sprint(gid)), objects(fmt.Sprintf(`<object gid="%d" y="16"/>`, gid))} {
			for inside, frames := range map[string][3]int{corner: {0, 0, 0}, corner + animation: {16, 32, 16}} {
				l := play(t, filesOf(tmx("", sheet(278, `<tile id="0">`+inside+`</tile>`), body)))
				for i, ticks := range []int{0, 20, 5} {
					l.ok(l.Step(ticks))
					if got, want := l.screenshot().RGBAAt(at.X, at.Y), pixel(frames[i], 0); got != want {
						t.Errorf("%s, %s: picture %d has %v, want %v", body, inside, i, got, want)
					}
				}
				x, y := float32(at.X)+0.5, float32(at.Y)+0.5
				if got := l.colliderAt(x, y) + l.colliderAt(16-x, y) + l.colliderAt(x, 16-y); got != "solidnothingnothing" {
					t.Errorf("%s: the corner and its mirror images are %s", body, got)
				}
			}
		}
	}
}

func TestThingsCoverWhatTheyDoInTheEditor(t *testing.T) {
	set := func(attributes, inside string) string {
		return `<tileset firstgid="1" tilewidth="16" tileheight="16" ` + attributes + `><image source="sheet.png"/>` + inside + `</tileset>`
	}
	second := `<layer width="2" height="2"><data encoding="csv">0,0,0,1</data></layer>`
	tile := func(attributes string) string { return objects(`<object gid="1" x="32" y="48" ` + attributes + `/>`) }
	for _, c := range []struct {
		name, attributes, set, body string
		want                        image.Rectangle
	}{
		{"tile object", "", set("", ""), tile(`width="16" height="16"`), image.Rect(32, 32, 48, 48)},
		{"turned", "", set("", ""), tile(`rotation="90"`), image.Rect(32, 48, 48, 64)},
		{"stretched with its offset", "", set("", `<tileoffset x="1" y="2"/>`), tile(`width="32" height="32"`), image.Rect(34, 20, 66, 52)},
		{"aligned", "", set(`objectalignment="topright"`, ""), tile(""), image.Rect(16, 48, 32, 64)},
		{"keeping its aspect", "", set(`fillmode="preserve-aspect-fit"`, ""), tile(`width="48" height="32"`), image.Rect(40, 16, 72, 48)},
		{"hidden", "", set("", ""), tile(`visible="0"`), image.Rectangle{}},
		{"isometric object", `orientation="isometric" tilewidth="32"`, set("", ""), tile(""), image.Rect(40, 24, 56, 40)},
		{"isometric cell", `orientation="isometric" tilewidth="32"`, set("", ""), second, image.Rect(48, 16, 64, 32)},
		{"staggered cell", `orientation="staggered" tilewidth="32"`, set("", ""), second, image.Rect(48, 8, 64, 24)},
		{"hexagonal cell", `orientation="hexagonal" staggeraxis="x" staggerindex="even" hexsidelength="8"`, set("", ""), second, image.Rect(12, 16, 28, 32)},
		{"fitted", `tilewidth="32" tileheight="32"`, set(`tilerendersize="grid"`, `<tileoffset x="1"/>`), second, image.Rect(34, 32, 66, 64)},
		{"fitted with its aspect", `tilewidth="48" tileheight="32"`, set(`tilerendersize="grid" fillmode="preserve-aspect-fit"`, ""), second, image.Rect(56, 32, 88, 64)},
		{"image", "", "", `<imagelayer offsetx="5" offsety="7"><image source="small.png"/></imagelayer>`, image.Rect(5, 7, 13, 11)},
		{"repeated across", "", "", `<imagelayer offsetx="5" offsety="7" repeatx="1"><image source="small.png"/></imagelayer>`, image.Rect(0, 7, 128, 11)},
		{"repeated both ways", "", "", `<imagelayer repeatx="1" repeaty="1"><image source="small.png"/></imagelayer>`, image.Rect(0, 0, 128, 128)},
		{"colour key", "", "", `<imagelayer><image source="thin.png" trans="0000c8"/></imagelayer>`, image.Rect(1, 0, 3, 1)},
		{"parallax", `parallaxoriginx="24" parallaxoriginy="44"`, set("", ""), row(`parallaxx="0.5" parallaxy="0"`, "1"), image.Rect(20, 20, 36, 36)},
	} {
		l := play(t, filesOf(tmx(c.attributes, c.set, c.body), "small.png", picture(8, 4), "thin.png", picture(3, 1)))
		if got := paintedBounds(l.screenshot()); got != c.want {
			t.Errorf("%s: it covers %v, want %v", c.name, got, c.want)
		}
	}
}

func TestTextIsPlacedInItsBox(t *testing.T) {
	l := play(t, filesOf(tmx("", objects(`<object x="10" y="20" width="100" height="60"><text halign="right" valign="bottom">Hi</text></object>`))))
	if got := paintedBounds(l.screenshot()); got.Empty() || !got.In(image.Rect(88, 58, 111, 80)) {
		t.Errorf("it covers %v", got)
	}
}

func TestPathsCountFromTheFileThatHoldsThem(t *testing.T) {
	l := playFile(t, filesOf("", "maps/a.tmx", tmx("", `<tileset firstgid="1" source="../sets/t.tsx"/>`, row("", "6")),
		"sets/t.tsx", `<tileset tilewidth="16" tileheight="16" columns="4" margin="1" spacing="2"><image source="img/t.png"/></tileset>`,
		"sets/img/t.png", picture(72, 36)), "maps/a.tmx")
	if image, got := component[render.Tilemap](l, "tiles").Tilesets[0].Image, l.screenshot().RGBAAt(0, 0); image != "sets/img/t.png" || got != pixel(19, 19) {
		t.Errorf("tile 5 of %q starts with %v", image, got)
	}
}

func TestACollectionMayHaveGapsAndParts(t *testing.T) {
	img := play(t, filesOf(tmx("", `<tileset firstgid="101"><tile id="0"><image source="sheet.png"/></tile><tile id="1"><image source="sheet.png"/></tile>
		<tile id="7" x="40" y="50" width="6" height="10"><image source="sheet.png"/></tile></tileset>`, row("", "108")))).screenshot()
	if paintedBounds(img) != image.Rect(0, 6, 6, 16) || img.RGBAAt(0, 6) != pixel(40, 50) {
		t.Errorf("it covers %v, from %v", paintedBounds(img), img.RGBAAt(0, 6))
	}
}

func TestLayersKeepTheirOrderAndGroupsPassOnTheirSettings(t *testing.T) {
	l := play(t, filesOf(tmx("", sheet(1, ""), row("", "1,1,1"), objects(`<object gid="3" x="16" y="16"/><object gid="2" x="16" y="15"/>`),
		`<group offsetx="8" opacity="0.5" tintcolor="#ff8080">`,
		`<layer name="roof" width="4" height="1" offsetx="2" opacity="0.5" tintcolor="#ff80ff"><data encoding="csv">0,1,0,1</data></layer></group>`)))
	if at, _ := transform.Global(l.World(), l.named("roof")); at.Position2d() != (mgl32.Vec2{10, 0}) || at.Layer() != 2 {
		t.Errorf("the roof is at %v on layer %v", at.Position2d(), at.Layer())
	}
	img := l.screenshot()
	for x, want := range map[int]color.RGBA{0: pixel(0, 0), 16: pixel(32, 0), 26: {32, 0, 175, 255}, 58: {0, 0, 25, 64}} {
		if got := img.RGBAAt(x, 0); raster.Distance(got, want) > 1 {
			t.Errorf("pixel %d is %v, want %v", x, got, want)
		}
	}
}
