package prefabs_test

import (
	"testing"
	"testing/fstest"

	"github.com/diorama/diorama/factories/prefabs"
	"github.com/diorama/diorama/factories/tiled"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/internal/testing/sheettest"
	"github.com/diorama/diorama/scene"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
)

func TestPrefabsOfASheetFileAreDrawnAndAnimatedInAMap(t *testing.T) {
	assets := sheettest.Hero()
	assets["prefabs.yaml"] = &fstest.MapFile{Data: []byte(`prefabs:
  Hero: {components: {Sprite: {image: hero.json}, SpriteSheet: {}, Animation: {playing: run}}}
  Statue: {components: {Sprite: {image: hero.json#hero 5.aseprite}}}`)}
	assets["yard.tmx"] = &fstest.MapFile{Data: []byte(`<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
		<objectgroup><object id="1" type="Hero"/><object id="2" type="Statue" x="20"/></objectgroup></map>`)}
	library := prefabs.New()
	must.OK(t, library.Load(assets, "prefabs.yaml"))
	level, g := must.Get(tiled.Load(assets, "yard.tmx", library)), game.New()
	render.DisplayOf(g.World()).Assets = assets
	must.OK(t, g.AddScene(scene.New("yard", scene.Systems(render.System()), scene.Populate(level.Populate))), g.ActivateScene("yard"), g.Step(7))

	picture := must.Get(raster.Screenshot(g))
	if hero, statue := picture.RGBAAt(320, 180), picture.RGBAAt(340, 180); hero != sheettest.Color(3) || statue != sheettest.Color(5) {
		t.Errorf("the hero is %v and the statue is %v", hero, statue)
	}
}
