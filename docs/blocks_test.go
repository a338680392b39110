package docs_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/diorama/diorama/game/script"
)

func TestProgramsPrintWhatFollowsThem(t *testing.T) {
	needGo(t)
	programs := 0
	for _, p := range manualPages(t) {
		for i, b := range p.blocks {
			if !b.isProgram() || b.opensWindow() {
				continue
			}
			programs++
			t.Run(b.position, func(t *testing.T) {
				t.Parallel()
				if i+1 == len(p.blocks) || p.blocks[i+1].language != "text" {
					t.Fatal("the next block must be a text block with the program's output")
				}
				if got, want := b.program().goTool(t, nil, "run"), p.blocks[i+1].text; got != want {
					t.Errorf("it prints\n%s\nand the page says\n%s", got, want)
				}
			})
		}
	}
	if programs == 0 {
		t.Error("the manual has no program")
	}
}

// The README's program is only compiled here. The tests in game/window/internal/e2e run it in a window.
func TestTheReadmesProgramCompilesAndHasFortyLinesAtMost(t *testing.T) {
	needGo(t)
	windowed := slices.DeleteFunc(blocksIn(t, "go"), func(b block) bool { return !b.opensWindow() })
	if len(windowed) == 0 || !strings.HasPrefix(windowed[0].position, "README.md") {
		t.Fatal("the README has no program that opens a window")
	}
	if lines := strings.Count(windowed[0].text, "\n"); lines > 40 {
		t.Errorf("the README's program has %d lines", lines)
	}
	for _, b := range windowed {
		b.checkFormat(t)
		b.program().goTool(t, nil, "build", "-o", os.DevNull)
	}
}

func TestFragmentsAreExcerptsOfExamples(t *testing.T) {
	var sources []string
	for _, p := range packages(t) {
		for _, name := range p.testFiles() {
			if strings.HasSuffix(name, "example_test.go") {
				sources = append(sources, unindented(read(t, filepath.Join(p.Dir, name))))
			}
		}
	}
	for _, p := range manualPages(t) {
		for _, b := range p.blocks {
			if b.language != "go" || b.isProgram() || slices.Contains(projectPages, p.path) {
				continue
			}
			if p.path == onlinePage && (wholeFile.MatchString(b.text) || replacement.MatchString(b.text)) {
				continue
			}
			fragment := unindented(b.text)
			if !slices.ContainsFunc(sources, func(s string) bool { return strings.Contains(s, fragment) }) {
				t.Errorf("%s: no example_test.go that is compiled has these lines:\n%s", b.position, b.text)
			}
		}
	}
}

// A block of Go that was labelled with another language, or with none, would escape the tests above.
func TestEveryBlockHasAKnownLanguage(t *testing.T) {
	for _, p := range manualPages(t) {
		for _, b := range p.blocks {
			if !slices.Contains([]string{"go", "yaml", "sh", "html", "text"}, b.language) {
				t.Errorf("%s: the block's language is %q", b.position, b.language)
			}
		}
	}
}

// unindented trims each line. The result starts with a line break, so that only whole lines match.
func unindented(text string) string {
	var b strings.Builder
	b.WriteByte('\n')
	for line := range strings.Lines(text) {
		b.WriteString(strings.TrimSpace(line) + "\n")
	}
	return b.String()
}

func TestYAMLBlocksPlay(t *testing.T) {
	for _, b := range blocksIn(t, "yaml") {
		if result, err := script.Play(b.position, strings.NewReader(b.text), script.Audit(), script.Assets(os.DirFS("testdata"))); err != nil {
			t.Error(err)
		} else if result.Met == 0 {
			t.Errorf("%s: the script expects nothing", b.position)
		}
	}
}
