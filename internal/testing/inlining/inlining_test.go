// Package inlining_test checks that the everyday calls are inlined into a game's own code, as package inline intends.
// A small edit, or a new compiler, can undo that and change no result.
package inlining_test

import (
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	// The test cache learns from this import that the result depends on the packages that testdata/user imports.
	_ "github.com/diorama/diorama/system"
)

// allowed are the only functions of this module that the code in testdata/user may call: slow paths, and a system's setup.
var allowed = []string{
	"ecs.(*World).ReadType", "ecs.(*World).WriteType", "ecs.(*ChangeTracker).recordWrite",
	"dispatch.lookUp", "dispatch.(*Topic).publishToEach", "dispatch.(*Topic).publishByShortcut",
	"system.newFuncSystem", "system.NewCache", "system.On", "system.(*Cache).batches",
}

func TestEverydayCallsAreInlined(t *testing.T) {
	if runtime.GOARCH == "wasm" {
		t.Skip("it cannot run the go command")
	}
	if _, err := os.ReadFile("testdata/user/user.go"); err != nil { // for the test cache
		t.Fatal(err)
	}
	listing, err := exec.CommandContext(t.Context(), "go", "build", "-gcflags=-S", "./testdata/user").CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, listing)
	}
	call := regexp.MustCompile(`\sCALL\s+github.com/diorama/diorama/(?:\w+/)*(.+)\(SB\)`)
	typeArguments := regexp.MustCompile(`\[.*\]`)
	function, calls := "", 0
	for line := range strings.Lines(string(listing)) {
		if name, _, ok := strings.Cut(line, " STEXT"); ok {
			_, function, _ = strings.Cut(name, "/testdata/user.")
			if strings.Contains(name, "[") { // an instance of one of our generic functions
				function = ""
			}
		}
		m := call.FindStringSubmatch(line)
		if m == nil || function == "" {
			continue
		}
		calls++
		if callee := typeArguments.ReplaceAllString(m[1], ""); !slices.Contains(allowed, callee) {
			t.Errorf("%s calls %s", function, callee)
		}
	}
	if calls == 0 {
		t.Error("the listing has no calls to slow paths, so its format must have changed")
	}
}
