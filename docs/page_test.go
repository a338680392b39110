package docs_test

import (
	"fmt"
	"go/format"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// page is a Markdown file, split into its prose and its code blocks.
type page struct {
	path   string
	prose  string // the text outside the blocks
	blocks []block
}

// block is fenced code.
type block struct {
	position string // file and line
	language string
	text     string
}

func (b block) isProgram() bool {
	return b.language == "go" && strings.HasPrefix(b.text, "package main\n")
}

func (b block) opensWindow() bool { return b.isProgram() && strings.Contains(b.text, "window.Run(") }

func (b block) program() project { return project{"main.go": b.text} }

func (b block) checkFormat(t *testing.T) {
	t.Helper()
	if formatted, err := format.Source([]byte(b.text)); err != nil || string(formatted) != b.text {
		t.Errorf("%s is not as gofmt would have it: %v", b.position, err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func readPage(t *testing.T, path string) page {
	t.Helper()
	p := page{path: path}
	var open *block
	for i, line := range strings.SplitAfter(read(t, path), "\n") {
		language, fence := strings.CutPrefix(strings.TrimSpace(line), "```")
		switch {
		case fence && open == nil:
			open = &block{position: fmt.Sprintf("%s:%d", filepath.Base(path), i+1), language: language}
		case fence:
			p.blocks, open = append(p.blocks, *open), nil
		case open != nil:
			open.text += line
		default:
			p.prose += line
		}
	}
	if open != nil {
		t.Fatalf("%s: the block is never closed", open.position)
	}
	return p
}

// manualPages returns the Markdown files of this folder and of the repository's root.
func manualPages(t *testing.T) (pages []page) {
	t.Helper()
	for _, pattern := range []string{"../*.md", "*.md"} {
		paths, err := filepath.Glob(pattern)
		if err != nil || len(paths) == 0 {
			t.Fatalf("%s matches %q, %v", pattern, paths, err)
		}
		for _, path := range paths {
			pages = append(pages, readPage(t, path))
		}
	}
	return pages
}

// blocksIn returns the manual's blocks in a language. It ends the test if there are none.
func blocksIn(t *testing.T, language string) (blocks []block) {
	t.Helper()
	for _, p := range manualPages(t) {
		for _, b := range p.blocks {
			if b.language == language {
				blocks = append(blocks, b)
			}
		}
	}
	if len(blocks) == 0 {
		t.Fatalf("the manual has no %s block", language)
	}
	return blocks
}

var (
	codeSpan    = regexp.MustCompile("`[^`\n]*`")
	link        = regexp.MustCompile(`(?:\]\(|src=")([^)"\s]+)[)"]`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

// links returns the targets of the page's links and images.
func (p page) links() (targets []string) {
	for _, m := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(p.prose, ""), -1) {
		targets = append(targets, m[1])
	}
	return targets
}

// anchors returns the names that GitHub gives the page's headings.
func (p page) anchors() (names []string) {
	for _, m := range heading.FindAllStringSubmatch(p.prose, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-"))
	}
	return names
}
