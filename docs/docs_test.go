// Package docs_test checks the README and the manual against the product:
//
//   - A whole program is run, and must print the block after it. One that opens a window is only compiled.
//   - Each step of the first game is built and played, and the last is compared with its picture. It is built for wasm too.
//   - Any other Go block is an excerpt of an example_test.go file, and a YAML block is a script that passes.
//   - Relative links, qualified names in backticks and the table of limits match the pages and the code.
//   - Each package has one package comment, and each public one has examples that run.
package docs_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/diorama/diorama/eventbus"
	"github.com/diorama/diorama/factories"
	"github.com/diorama/diorama/game"
	"github.com/diorama/diorama/game/rewind"
	"github.com/diorama/diorama/game/rollback"
	"github.com/diorama/diorama/internal/asset"
	"github.com/diorama/diorama/internal/asset/assetfs"
	"github.com/diorama/diorama/internal/codec/schema"
	"github.com/diorama/diorama/internal/codec/yamlform"
	"github.com/diorama/diorama/system/collision"
	"github.com/diorama/diorama/system/debug"
	"github.com/diorama/diorama/system/render"
	"github.com/diorama/diorama/system/render/raster"
)

func TestRelativeLinksResolve(t *testing.T) {
	for _, p := range manualPages(t) {
		for _, target := range p.links() {
			if strings.Contains(target, "://") {
				continue
			}
			file, anchor, _ := strings.Cut(target, "#")
			path := p.path
			if file != "" {
				path = filepath.Join(filepath.Dir(p.path), file)
			}
			if _, err := os.Stat(path); err != nil {
				t.Errorf("%s: link to %s: %v", p.path, target, err)
			} else if anchor != "" && !slices.Contains(readPage(t, path).anchors(), anchor) {
				t.Errorf("%s: link to %s: there is no such heading", p.path, target)
			}
		}
	}
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	listed := readPage(t, "../README.md").links()
	for _, p := range manualPages(t) {
		if filepath.Dir(p.path) == "." && !slices.Contains(listed, "docs/"+p.path) {
			t.Errorf("README.md has no link to docs/%s", p.path)
		}
	}
}

func TestTheLimitsTableMatchesTheConstants(t *testing.T) {
	table := strings.ReplaceAll(read(t, "limits.md"), ",", "")
	for subject, limit := range map[string]string{
		"`game.MaxTickRate`":           strconv.Itoa(game.MaxTickRate),
		"`render.MaxScreenSide`":       strconv.Itoa(render.MaxScreenSide),
		"`render.MaxScreenPixels`":     strconv.Itoa(render.MaxScreenPixels),
		"`render.MaxPrimitives`":       strconv.Itoa(render.MaxPrimitives),
		"`game.MaxSpeed`":              strconv.Itoa(game.MaxSpeed),
		"`factories.MaxSpawn`":         strconv.Itoa(factories.MaxSpawn),
		"`rollback.MaxPlayers`":        strconv.Itoa(rollback.MaxPlayers),
		"`rollback.MaxTicks`":          strconv.Itoa(rollback.MaxTicks),
		"`rewind.MaxMoments`":          strconv.Itoa(rewind.MaxMoments),
		"`collision.MaxPoints`":        strconv.Itoa(collision.MaxPoints),
		"`collision.MaxOutlinePoints`": strconv.Itoa(collision.MaxOutlinePoints),
		"`collision.MaxContacts`":      strconv.Itoa(collision.MaxContacts),
		"`debug.MaxCasts`":             strconv.Itoa(debug.MaxCasts),
		"`raster.MaxGIFBytes`":         strconv.Itoa(raster.MaxGIFBytes>>20) + " MiB",
		"`game.MaxCalls`":              strconv.Itoa(game.MaxCalls),
		"`eventbus.MaxDepth`":          strconv.Itoa(eventbus.MaxDepth),
		"`eventbus.MaxPosted`":         strconv.Itoa(eventbus.MaxPosted),
		"`eventbus.MaxBacklog`":        strconv.Itoa(eventbus.MaxBacklog),
		"`eventbus.MaxSkipBacklog`":    strconv.Itoa(eventbus.MaxSkipBacklog),
		"| Slices and maps nested":     strconv.Itoa(schema.MaxDepth),
		"| Size of a script":           strconv.Itoa(yamlform.MaxBytes>>20) + " MiB",
		"| Size of an asset":           strconv.Itoa(assetfs.MaxFileBytes>>20) + " MiB",
		"height of an image":           strconv.Itoa(asset.MaxSide),
		"| Pixels in an image":         strconv.Itoa(asset.MaxPixels),
		"| Text repeated":              strconv.Itoa(yamlform.MaxBytes>>20) + " MiB",
		"| The characters":             strconv.Itoa(yamlform.MaxSeparators),
		"| Nesting of a script":        strconv.Itoa(yamlform.MaxDepth),
	} {
		_, rest, _ := strings.Cut(table, subject)
		if row, _, _ := strings.Cut(rest, "\n"); !strings.Contains(row, " "+limit+" |") {
			t.Errorf("limits.md: the row with %q should give %s", subject, limit)
		}
	}
}
