package yamlform_test

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/diorama/diorama/internal/codec/yamlform"
)

func parse(t *testing.T, src string) yamlform.Node {
	t.Helper()
	n, err := yamlform.Parse("f.yaml", strings.NewReader(src))
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}

func utf16With(order binary.AppendByteOrder, text string) string {
	var b []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		b = order.AppendUint16(b, unit)
	}
	return string(b)
}

func TestSpellingsOfOneDocumentAgree(t *testing.T) {
	const clean = "a: {x: é, y: 2}\nb:\n  x: é\n  y: 3\n"
	for name, src := range map[string]string{
		"clean":            clean,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"byte-order mark":  "\ufeff" + clean,
		"UTF-16 LE":        utf16With(binary.LittleEndian, clean),
		"UTF-16 BE":        utf16With(binary.BigEndian, clean),
		"document markers": "---\n" + clean + "---\n",
		"YAML 1.1":         "%YAML 1.1\n---\n" + clean,
		"YAML 1.2":         "%YAML 1.2\n---\n" + clean,
		"1.2 after a note": "\ufeff# é\r\n%YAML  1.2 # é\r\n---\r\n" + clean,
		"1.2 in UTF-16":    utf16With(binary.BigEndian, "%YAML 1.2\n---\n"+clean),
		"alias":            "a: {x: &e é, y: 2}\nb: {x: *e, y: 3}",
		"merge":            "a: &a {x: é, y: 2}\nb: {x: é, <<: *a, y: 3}",
		"merged list":      "a: &a {x: é, y: 2}\nb: {<<: [{x: é}, {x: no, y: 3}, *a]}",
	} {
		t.Run(name, func(t *testing.T) {
			if got, want := parse(t, src).String(), "{a: {x: é, y: 2}, b: {x: é, y: 3}}"; got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

// aliases returns a file with a number of anchored levels. Each level repeats the one before, as an alias, the given number of times.
func aliases(levels, times int) string {
	src := "l0: &l0 [x]\n"
	for i := 1; i <= levels; i++ {
		src += fmt.Sprintf("l%d: &l%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*l%d,", i-1), times))
	}
	return src
}

func TestBadFilesAreRefused(t *testing.T) {
	for _, c := range []struct{ name, src, want string }{
		{"empty", "", "f.yaml: the file is empty"},
		{"only comments", "# nothing\n---\n", "f.yaml: the file is empty"},
		{"two documents", "a: 1\n---\nb: 2\n", "f.yaml:2: a second YAML document"},
		{"syntax", "a: 1\nb: [1, 2\nc: 3\n", "f.yaml:3: invalid YAML"},
		{"tab", "a:\n\tb: 1\n", "f.yaml:2: invalid YAML"},
		{"Latin-1", "a: 1\nb: caf\xe9 noir\n", "f.yaml:2: not text in UTF-8"},
		{"duplicate key", "a: 1\nb: 2\na: 3\n", `f.yaml:3: duplicate key "a" (first at line 1)`},
		{"list as a key", "[a]: 1", "want a name as the key"},
		{"tag", "a: !thing 1", "tags such as !thing"},
		{"merge of a number", "<<: 1", "want a mapping to merge"},
		{"unknown alias", "a: 1\nb: *c", "f.yaml:2: invalid YAML: unknown anchor"},
		{"alias of itself", "a: &a [*a]", "inside its own anchor"},
		{"alias bomb", aliases(12, 10), "aliases repeat more than the limit of 16 MiB"},
		{"deep brackets", strings.Repeat("[", 100_000), "depth of 64"},
		{"deep through aliases", aliases(70, 1), "deeper than the limit of 64"},
		{"too large", strings.Repeat("#", yamlform.MaxBytes+1), "larger than the limit of 16 MiB"},
		{"too many items", strings.Repeat("- a\n", yamlform.MaxSeparators+1), "f.yaml: the file holds too many values"},
		{"too many in brackets", "[" + strings.Repeat("a,", yamlform.MaxSeparators), "too many values: it has 3000001"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := yamlform.Parse("f.yaml", strings.NewReader(c.src))
			wantError(t, err, c.want)
		})
	}
}

func TestNoNameIsOfferedFromAmongTooMany(t *testing.T) {
	n := parse(t, strings.Repeat("a", 200))
	for count, offered := range map[int]bool{10: true, 100_000: false} {
		err := n.Unknown("entity", slices.Repeat([]string{strings.Repeat("b", 200)}, count))
		if strings.Contains(err.Error(), "nearest") != offered {
			t.Errorf("among %d: %v", count, err)
		}
	}
}

func TestASyntaxErrorNamesWhatAnEditorDoesNotShow(t *testing.T) {
	for src, want := range map[string]string{
		"a:\n\tb: 1\n":                 "; line 2 is indented with a tab, and YAML takes only spaces",
		"a:\u00a01\nb: 2\n":            "; line 1 has a no-break space, which YAML does not count as a space",
		"a: x\u00a0y\nb: 1\nc: d: e\n": "not allowed in this context",
	} {
		if _, err := yamlform.Parse("f.yaml", strings.NewReader(src)); err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("%q: got %v, want it to end in %q", src, err, want)
		}
	}
}

func TestAnUnknownVersionIsRefusedAtItsLine(t *testing.T) {
	for _, version := range []string{"1.0", "1.23", "2.0"} {
		_, err := yamlform.Parse("f.yaml", strings.NewReader("# note\n%YAML "+version+"\n---\na: 1"))
		wantError(t, err, "f.yaml:2: the %YAML directive must say 1.1 or 1.2")
	}
}

func TestQuotesMakeText(t *testing.T) {
	var codec yamlform.Codec
	for word, out := range map[string]any{
		"true": new(bool), "False": new(bool), "yes": new(bool), "no": new(bool), "on": new(bool), "y": new(bool),
		"12": new(int), "0xff": new(uint8), "1.5": new(float32),
	} {
		if err := codec.Decode(parse(t, word), out); err != nil {
			t.Errorf("%s: %v", word, err)
		}
		if err := codec.Decode(yamlform.Text(word), out); err != nil {
			t.Errorf("%s from another format: %v", word, err)
		}
		for _, quote := range []string{`"`, "'"} {
			wantError(t, codec.Decode(parse(t, quote+word+quote), out), fmt.Sprintf("got %q, which is text; remove the quotes", word))
		}
	}
	if err := codec.Decode(parse(t, `"maybe"`), new(bool)); err == nil || strings.Contains(err.Error(), "quotes") {
		t.Errorf("got %v for a word that is no boolean without quotes either", err)
	}
}
