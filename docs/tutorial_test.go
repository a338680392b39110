package docs_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// projectPages are the pages whose Go blocks add up to one game, in this order.
var projectPages = []string{"first-game.md", "web.md"}

// onlinePage continues the first game with its first Go blocks. Its other blocks are excerpts of examples.
const onlinePage = "online.md"

var (
	wholeFile   = regexp.MustCompile(`^// (\w+\.go)\n\npackage main\n`)
	replacement = regexp.MustCompile(`^// In (\w+\.go), replace (\w+):\n`)
)

// followTutorial applies a page's Go blocks to a project, as a reader would, and returns the project after each step.
// A block that is a whole file starts a step, and one that replaces a function belongs to the current step.
func followTutorial(t *testing.T, start project, path string) (steps []project) {
	t.Helper()
	current := start
	for _, b := range readPage(t, path).blocks {
		if b.language != "go" {
			continue
		}
		b.checkFormat(t)
		if m := wholeFile.FindStringSubmatch(b.text); m != nil {
			current = maps.Clone(current)
			current[m[1]] = b.text
			steps = append(steps, current)
		} else if m := replacement.FindStringSubmatch(b.text); m != nil {
			old := regexp.MustCompile(`(?ms)^func ` + m[2] + `\(.*?^}\n`).FindString(current[m[1]])
			if old == "" {
				t.Fatalf("%s: %s has no function %s", b.position, m[1], m[2])
			}
			current[m[1]] = strings.Replace(current[m[1]], old, strings.TrimPrefix(b.text, m[0]), 1)
		} else if path != onlinePage {
			t.Fatalf("%s: the block neither is a file nor replaces a function", b.position)
		}
	}
	if len(steps) == 0 {
		t.Fatalf("%s has no step", path)
	}
	return steps
}

// Each step is built with testdata/starfall_test.go, which plays it and logs a digest of its picture.
func TestEachStepOfTheFirstGameShowsSomethingNew(t *testing.T) {
	needGo(t)
	picture, err := filepath.Abs("first-game.png")
	if err != nil {
		t.Fatal(err)
	}
	steps := followTutorial(t, project{}, projectPages[0])
	finished := len(steps) - 1
	digests := make([]string, finished)
	t.Run("steps", func(t *testing.T) {
		for i, step := range steps {
			t.Run(strconv.Itoa(i+1), func(t *testing.T) {
				t.Parallel()
				step["starfall_test.go"] = read(t, "testdata/starfall_test.go")
				if i < finished {
					_, rest, _ := strings.Cut(step.goTool(t, nil, "test", "-v", "-run", "TestDigest"), "digest ")
					digests[i], _, _ = strings.Cut(rest, "\n")
				} else if out := step.goTool(t, []string{"PICTURE=" + picture}, "test", "-v"); !strings.Contains(out, "--- PASS: TestStarfall") {
					t.Errorf("the page's own test did not run:\n%s", out)
				}
			})
		}
	})
	for i, digest := range digests {
		if slices.Index(digests, digest) < i {
			t.Errorf("step %d looks like an earlier one: %q", i+1, digests)
		}
	}
}

func TestTheFirstGameBuildsForTheWeb(t *testing.T) {
	needGo(t)
	first := followTutorial(t, project{"assets/ship.png": ""}, projectPages[0])
	web := followTutorial(t, first[len(first)-1], projectPages[1])
	web[len(web)-1].goTool(t, []string{"GOOS=js", "GOARCH=wasm"}, "build", "-o", os.DevNull)
}

func TestTheFirstGameGoesOnlineInFifteenLines(t *testing.T) {
	needGo(t)
	first := followTutorial(t, project{}, projectPages[0])
	offline := first[len(first)-1]
	online := followTutorial(t, offline, onlinePage)[0]
	if added := online.linesOfCode() - offline.linesOfCode(); added > 15 {
		t.Errorf("the page adds %d lines", added)
	}
	online["online_test.go"] = read(t, "testdata/online_test.go")
	if out := online.goTool(t, nil, "test", "-v", "-run", "TestTwoPlayers"); !strings.Contains(out, "--- PASS: TestTwoPlayers") {
		t.Errorf("the game was not played:\n%s", out)
	}
}

// linesOfCode counts the lines that follow each file's imports and are not blank.
func (p project) linesOfCode() (n int) {
	for _, text := range p {
		_, code, _ := strings.Cut(text, "\n)\n")
		n += len(strings.FieldsFunc(code, func(r rune) bool { return r == '\n' }))
	}
	return n
}
