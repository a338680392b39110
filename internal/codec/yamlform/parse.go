package yamlform

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on a file.
const (
	MaxBytes      = 16 << 20  // the size of the file, and separately of the text that its aliases stand for
	MaxSeparators = 3_000_000 // the count of separators anywhere in the file, comments included
	MaxDepth      = 64        // how deep lists and mappings may nest
)

// separators are the characters that can introduce a value in a list or mapping. Parsing takes time in
// proportion to the number of values, so counting these characters bounds that time before it is spent.
const separators = ",:-?[{"

// Parse reads the one YAML document in r. The name is used in errors.
func Parse(name string, r io.Reader) (Node, error) {
	src, err := io.ReadAll(io.LimitReader(r, MaxBytes+1))
	if err = cmp.Or(err, checkSize(src)); err != nil {
		return Node{}, &Error{File: name, Err: err}
	}
	docs, err := loadDocuments(src)
	if refusesVersion(err) {
		docs, err = loadDocuments(asVersion11(src))
	}
	if err != nil {
		return Node{}, syntaxError(name, src, err)
	}
	docs = slices.DeleteFunc(docs, func(doc yaml.Node) bool { return Node{y: doc.Content[0]}.IsNull() })
	switch {
	case len(docs) == 0:
		return Node{}, &Error{File: name, Err: errors.New("the file is empty")}
	case len(docs) > 1:
		return Node{}, Node{name, &docs[1]}.Errorf("a second YAML document starts here; a file holds one")
	}
	root := docs[0].Content[0]
	x := aliasExpander{file: name, anchors: map[*yaml.Node]expandedSize{}}
	if _, err := x.expand(&root); err != nil {
		return Node{}, err
	}
	return Node{name, root}, nil
}

func loadDocuments(src []byte) (docs []yaml.Node, err error) {
	err = yaml.Load(src, &docs, yaml.WithAllDocuments(), yaml.WithPlugin(loaderlimits.New(loaderlimits.DepthValue(MaxDepth))))
	return docs, err
}

// refusesVersion reports whether the library stopped at a %YAML directive. It reads
// the syntax of both 1.1 and 1.2, but accepts only 1.1 in the directive.
func refusesVersion(err error) bool {
	e, ok := errors.AsType[*yaml.LoadError](err)
	return ok && e.Message == "found incompatible YAML document"
}

var version12 = regexp.MustCompile(`(?:^|[\r\n])%YAML[ \t]+1\.2\b`)

// asVersion11 returns a file as UTF-8, with its %YAML 1.2 directive changed to 1.1.
func asVersion11(src []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), src) // these decoders do not fail
	if at := version12.FindIndex(text); at != nil {
		text[at[1]-1] = '1'
	}
	return text
}

func checkSize(src []byte) error {
	if len(src) > MaxBytes {
		return fmt.Errorf("the file is larger than the limit of %d MiB", MaxBytes>>20)
	}
	count := 0
	for _, separator := range []byte(separators) {
		count += bytes.Count(src, []byte{separator})
	}
	if count > MaxSeparators {
		return fmt.Errorf("the file holds too many values: it has %d of the characters %q, and the limit is %d", count, separators, MaxSeparators)
	}
	return nil
}

func syntaxError(name string, src []byte, err error) error {
	e, ok := errors.AsType[*yaml.LoadError](err)
	switch {
	case !ok:
		return &Error{File: name, Err: err}
	case refusesVersion(err):
		return &Error{name, e.Mark.Line, errors.New("the %YAML directive must say 1.1 or 1.2")}
	case e.Stage == yaml.ReaderStage: // this stage reports a byte offset, not a line
		line := 1 + bytes.Count(src[:min(e.Mark.Index, len(src))], []byte("\n"))
		return &Error{name, line, fmt.Errorf("not text in UTF-8, or in UTF-16 with a byte-order mark: %s", e.Message)}
	}
	message := e.Message
	if e.ContextMsg != "" {
		message += fmt.Sprintf(" (%s at line %d)", e.ContextMsg, e.ContextMark.Line)
	}
	return &Error{name, e.Mark.Line, fmt.Errorf("invalid YAML: %s%s", message, invisibleCause(src, e.Mark.Line))}
}

// invisibleCause names a likely cause of a syntax error that an editor does not show, or returns "".
// The parser may report such an error one line late, so the line before is searched too.
func invisibleCause(src []byte, line int) (cause string) {
	number := 0
	for text := range bytes.Lines(src) {
		switch number++; {
		case number > line:
			return cause
		case number < line-1:
		case bytes.HasPrefix(bytes.TrimLeft(text, " "), []byte("\t")):
			cause = fmt.Sprintf("; line %d is indented with a tab, and YAML takes only spaces", number)
		case bytes.ContainsRune(text, '\u00a0'):
			cause = fmt.Sprintf("; line %d has a no-break space, which YAML does not count as a space", number)
		}
	}
	return cause
}
