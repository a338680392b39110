package yamlform

import (
	"errors"
	"fmt"

	"github.com/diorama/diorama/internal/base/suggest"
)

// Error is a fault at a place in a file. It prints as "level.yaml:12: Health: current: want a whole number, got x".
type Error struct {
	File string
	Line int // zero if the fault concerns the whole file
	Err  error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// Within puts the name of what was being read in front of the message of an [Error], after its file and line.
// It returns nil and other errors unchanged.
func Within(name string, err error) error {
	if e, ok := errors.AsType[*Error](err); ok {
		return &Error{e.File, e.Line, fmt.Errorf("%s: %w", name, e.Err)}
	}
	return err
}

// Errorf returns an [Error] at the node's line.
func (n Node) Errorf(format string, args ...any) error {
	return &Error{n.file, n.y.Line, fmt.Errorf(format, args...)}
}

// want returns the error for a node that is not what was expected, such as "a list".
func (n Node) want(what string) error { return n.Errorf("want %s, got %v", what, n) }

// Unknown returns the error for a name that is not in a list fixed by the program, such as the keys of a struct.
// kind says what the name should have been, as in "key". The message always suggests the nearest known name.
func (n Node) Unknown(kind string, known []string) error {
	return n.unknown(kind, known, suggest.Nearest)
}

// Undeclared is [Node.Unknown] for names that the file itself declares, such as those of
// prefabs. The declaration may simply be missing, so it suggests a name only if that is close.
func (n Node) Undeclared(kind string, declared []string) error {
	return n.unknown(kind, declared, suggest.Hint)
}

func (n Node) unknown(kind string, known []string, hint func(string, []string) string) error {
	const maxLetterPairs = 1 << 26 // edit distance is quadratic, so with a huge list there is no suggestion
	name, letters := Clip(n.Text()), 0
	for _, k := range known {
		letters += len(k)
	}
	if letters > maxLetterPairs/max(len(name), 1) {
		known = nil
	}
	return n.Errorf("unknown %s %q%s", kind, name, hint(name, known))
}

// WithoutPosition strips the file and line from an [Error], for a node that came from no file.
// It returns nil and other errors unchanged.
func WithoutPosition(err error) error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Err
	}
	return err
}
