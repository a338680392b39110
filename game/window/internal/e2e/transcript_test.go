//go:build e2e

package main

import (
	"bufio"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// transcript collects the lines that a program prints, so that a test can wait for them.
type transcript struct {
	updated chan struct{} // has an element when there are lines to look at, and is closed after the last
	next    int           // the first line that expect has not yet consumed

	mu    sync.Mutex
	lines []string
}

func newTranscript() *transcript { return &transcript{updated: make(chan struct{}, 1)} }

func (s *transcript) add(line string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lines = append(s.lines, line)
	select {
	case s.updated <- struct{}{}:
	default:
	}
}

func (s *transcript) end() { close(s.updated) }

func (s *transcript) read(r io.Reader) {
	defer s.end()
	for lines := bufio.NewScanner(r); lines.Scan(); {
		s.add(lines.Text())
	}
}

// expect waits for lines that contain these texts, in order, after the line that it last matched.
// It returns the last line matched, and fails at once if the program ends first.
func (s *transcript) expect(t *testing.T, texts ...string) (line string) {
	t.Helper()
	for _, text := range texts {
		line = s.await(t, text)
	}
	return line
}

// awaitFrames skips the lines so far, and waits until the demo has logged ten more frames.
func (s *transcript) awaitFrames(t *testing.T) {
	t.Helper()
	s.awaitNew(t, "Render", 10)
}

// awaitNew skips the lines so far, and waits for a number of new ones that contain a text.
func (s *transcript) awaitNew(t *testing.T, text string, count int) {
	t.Helper()
	s.mu.Lock()
	s.next = len(s.lines)
	s.mu.Unlock()
	s.expect(t, slices.Repeat([]string{text}, count)...)
}

func (s *transcript) await(t *testing.T, text string) string {
	t.Helper()
	for deadline, more := time.After(timeout), true; ; {
		s.mu.Lock()
		lines := s.lines
		s.mu.Unlock()
		if i := slices.IndexFunc(lines[s.next:], func(line string) bool { return strings.Contains(line, text) }); i >= 0 {
			s.next += i + 1
			return lines[s.next-1]
		}
		if !more {
			t.Fatalf("no %q after line %d of %q", text, s.next, lines)
		}
		select {
		case _, more = <-s.updated:
		case <-deadline:
			more = false
		}
	}
}
