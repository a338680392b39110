// Package layering_test holds the imports of the module to one direction.
package layering_test

import (
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/diorama/diorama/"

// layers lists the folders of the module, lowest first. A package is in the layer of the longest entry that
// matches it, and may import packages of that layer and of lower ones. An entry that ends in "/..." matches
// all packages below a folder, and any other matches one package.
var layers = [][]string{
	{"transform/fmath"},
	{"internal/base/...", "internal/ecs/entity", "internal/codec/typename", "internal/codec/valuetree", "system/optional"},
	{"internal/asset", "internal/asset/...", "internal/renderdata"},
	{"internal/codec/schema", "internal/codec/schema/..."},
	{"internal/codec/binary", "internal/event/journal"},
	{"internal/codec/manifest", "internal/ecs/bitset", "internal/ecs/entityindex"},
	{"internal/event/dispatch"},
	{"internal/event/named"},
	{"internal/ecs", "internal/ecs/..."},
	{"internal/propagate", "internal/propagate/..."},
	{"eventbus"},
	{"entity"},
	{"transform"},
	{"internal/schedule", "internal/schedule/..."},
	{"system"},
	{"scene"},
	{"system/..."},
	{"internal/codec/..."},
	{"factories"},
	{"internal/codec/catalog"},
	{"factories/..."},
	{"internal/gamestate", "internal/transport", "internal/transport/..."},
	{"game"},
	{"game/..."},
	{"demo", "demo/...", "cmd/...", "docs", "internal/testing/..."},
}

// layerOf returns a package's index in layers, and the entry that put it there. The entry is empty if none matches.
func layerOf(pkg string) (layer int, entry string) {
	for i, entries := range layers {
		for _, e := range entries {
			if e == pkg {
				return i, e
			}
			if folder, ok := strings.CutSuffix(e, "..."); ok && strings.HasPrefix(pkg, folder) && len(e) > len(entry) {
				layer, entry = i, e
			}
		}
	}
	return layer, entry
}

func within(pkg string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return pkg == folder || strings.HasPrefix(pkg, folder+"/") })
}

// unprivileged are the internal packages that cannot reach a running game, and so give a built-in system no special power.
var unprivileged = []string{"internal/base", "internal/asset", "internal/renderdata", "internal/codec/typename"}

var networkLibraries = []string{"github.com/coder/websocket", "github.com/quic-go"}

// violation says which rule an import breaks, or returns "".
func violation(pkg, path string) string {
	imported, ours := strings.CutPrefix(path, module)
	from, fromEntry := layerOf(pkg)
	to, toEntry := layerOf(imported)
	switch {
	case within(path, "github.com/hajimehoshi/ebiten") && !within(pkg, "game/window"):
		return "only game/window may import Ebitengine"
	case within(path, networkLibraries...) && pkg != "internal/transport/sockets":
		return "only internal/transport/sockets may import the WebSocket and QUIC libraries"
	case fromEntry == "":
		return "the package is in no layer"
	case !ours:
		return ""
	case within(imported, "game/window") && !within(pkg, "game/window", "demo", "cmd", "docs"):
		return "only programs may link Ebitengine"
	case fromEntry == "system/..." && pkg != "system/internal/intrinsic" && within(imported, "internal") && !within(imported, unprivileged...):
		return "a built-in system may use only what a user's system can"
	case within(pkg, "demo") && within(imported, "internal"):
		return "the demo may use only the public API"
	case within(imported, "internal/transport/sockets", "game/rollback") && !within(pkg, "game/rollback", "demo", "cmd", "docs", "internal/testing"):
		return "only the network packages and programs may link network libraries"
	case pkg == "game" && toEntry == "system/...":
		return "game may import no built-in system"
	case to > from:
		return "imports must point to lower layers"
	}
	return ""
}

// list returns the paths that a field of go list holds, such as Imports, for each package that the patterns match.
func list(t *testing.T, field string, patterns ...string) map[string][]string {
	t.Helper()
	if runtime.GOARCH == "wasm" {
		t.Skip("it cannot run the go command")
	}
	const root = "../../../"
	command := exec.CommandContext(t.Context(), "go", append([]string{"list", "-f", `{{.ImportPath}} {{join .` + field + ` " "}}`}, patterns...)...)
	command.Dir, command.Stderr = root, t.Output()
	out, err := command.Output()
	if err != nil || !strings.Contains(string(out), module+"game ") {
		t.Fatalf("go list gave %q, %v", out, err)
	}
	found := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		pkg := strings.TrimPrefix(paths[0], module)
		// The test cache knows only of the files that this process looks at.
		if _, err := os.ReadDir(root + pkg); err != nil {
			t.Fatal(err)
		}
		found[pkg] = paths[1:]
	}
	return found
}

func TestImportsPointOneWay(t *testing.T) {
	for pkg, imports := range list(t, "Imports", "./...") {
		for _, path := range imports {
			if why := violation(pkg, path); why != "" {
				t.Errorf("%s imports %s: %s", pkg, path, why)
			}
		}
	}
}

func TestTheRulesCatchEachKindOfViolation(t *testing.T) {
	const ebiten = "github.com/hajimehoshi/ebiten/v2/audio"
	for _, c := range []struct {
		pkg, path string
		allowed   bool
	}{
		{"entity", module + "eventbus", true},
		{"entity", module + "transform", false},
		{"scene", module + "system/motion", false},
		{"system", module + "internal/ecs", true},
		{"system/motion", module + "scene", true},
		{"system/motion", module + "internal/ecs", false},
		{"system/motion", module + "factories", false},
		{"system/render", module + "internal/asset", true},
		{"game", module + "system", true},
		{"game", module + "system/motion", false},
		{"game", module + "game/script", false},
		{"game/script", module + "system/motion", true},
		{"game/script", module + "game/window", false},
		{"demo", module + "game/window", true},
		{"demo/sunstone", module + "internal/base/grow", false},
		{"game/window", ebiten, true},
		{"internal/transport/sockets", "github.com/quic-go/quic-go", true},
		{"game/rollback", "github.com/coder/websocket", false},
		{"game/rollback", module + "internal/transport/sockets", true},
		{"game/script", module + "internal/transport/sockets", false},
		{"game/window", module + "game/rollback", false},
		{"internal/asset", ebiten, false},
		{"internal/schedule", module + "internal/ecs", true},
		{"internal/ecs", module + "internal/schedule", false},
		{"internal/ecs", module + "internal/propagate/kernel", false},
		{"internal/ecs", module + "entity", false},
		{"internal/ecs/entity", module + "internal/ecs", false},
		{"internal/base/pool", module + "internal/event/dispatch", false},
		{"internal/codec/schema", module + "internal/codec/binary", false},
		{"game", module + "internal/testing/must", false},
		{"util", "fmt", false},
		{"internal/util", "fmt", false},
	} {
		if why := violation(c.pkg, c.path); (why == "") != c.allowed {
			t.Errorf("%s importing %s: allowed should be %v, and the rules say %q", c.pkg, c.path, c.allowed, why)
		}
	}
}

func TestAHeadlessServerLinksNoFontOrImageCode(t *testing.T) {
	server := []string{
		"./game", "./scene", "./factories", "./game/save", "./game/rewind",
		"./system/collision", "./system/motion", "./system/sound", "./system/ability", "./system/input", "./system/mirror", "./system/navigation",
	}
	for pkg, deps := range list(t, "Deps", server...) {
		for _, path := range deps {
			if within(path, module+"system/render", "golang.org/x/image", "image/png", "image/gif", "image/jpeg") {
				t.Errorf("%s depends on %s", pkg, path)
			}
		}
	}
}

func TestAGameThatIsNotOnlineLinksNoNetworkLibrary(t *testing.T) {
	for pkg, deps := range list(t, "Deps", "./game", "./game/save", "./game/window", "./game/gametest", "./game/rollback/simnet") {
		for _, path := range deps {
			if within(path, networkLibraries...) {
				t.Errorf("%s depends on %s", pkg, path)
			}
		}
	}
}
