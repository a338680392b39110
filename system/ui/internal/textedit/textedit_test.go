package textedit_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	. "github.com/diorama/diorama/system/ui/internal/textedit" //nolint:revive // the table reads as a list of edits
)

// parse reads a text in which | is the caret, and ^ the anchor if that is elsewhere.
func parse(marked string) Editor {
	e := Editor{Text: strings.NewReplacer("|", "", "^", "").Replace(marked)}
	e.Caret = strings.Index(strings.ReplaceAll(marked, "^", ""), "|")
	if e.Anchor = strings.Index(strings.ReplaceAll(marked, "|", ""), "^"); e.Anchor < 0 {
		e.Anchor = e.Caret
	}
	return e
}

func TestEdits(t *testing.T) {
	const family, flags = "👨\u200d👩\u200d👧", "🇫🇷🇩🇪"
	type edit = func(*Editor)
	move := func(u Unit, d Direction, extend bool) edit { return func(e *Editor) { e.Move(u, d, extend) } }
	remove := func(u Unit, d Direction) edit { return func(e *Editor) { e.Delete(u, d) } }
	insert := func(text string, limit int) edit { return func(e *Editor) { e.Insert(text, limit) } }
	backspace := remove(Character, Backward)
	for name, c := range map[string]struct {
		before string
		edit   edit
		after  string
	}{
		"Backspace after two code points":          {"cafe\u0301|", backspace, "caf|"},
		"Backspace after a joined emoji":           {"a" + family + "|b", backspace, "a|b"},
		"Backspace after one that follows another": {"😀" + family + "|", backspace, "😀|"},
		"Backspace after two flags":                {flags + "|", backspace, "🇫🇷|"},
		"Backspace after a skin tone":              {"👍🏽|", backspace, "|"},
		"Backspace at the start":                   {"|a", backspace, "|a"},
		"Backspace with a selection":               {"a^bc|d", backspace, "a|d"},
		"Delete before an emoji":                   {"|" + family + "b", remove(Character, Forward), "|b"},
		"Delete at the end":                        {"a|", remove(Character, Forward), "a|"},
		"deleting a word":                          {"one two, |three", remove(Word, Backward), "one |three"},
		"a step passes a whole character":          {"|e\u0301x", move(Character, Forward, false), "e\u0301|x"},
		"a step with Shift selects":                {"ab|", move(Character, Backward, true), "a|b^"},
		"a step back leaves a selection's left":    {"a^bc|d", move(Character, Backward, false), "a|bcd"},
		"a step on leaves its right":               {"a|bc^d", move(Character, Forward, false), "abc|d"},
		"to the end of a word":                     {"l'été| à Paris", move(Word, Forward, false), "l'été à| Paris"},
		"to the start of a word":                   {"don't |stop", move(Word, Backward, false), "|don't stop"},
		"past the last word":                       {"end|...", move(Word, Forward, true), "end^...|"},
		"Home with Shift":                          {"ab|c", move(Line, Backward, true), "|ab^c"},
		"End":                                      {"^a|bc", move(Line, Forward, false), "abc|"},
		"select all":                               {"a|b", (*Editor).SelectAll, "^ab|"},
		"a drag into a character":                  {"|ae\u0301", func(e *Editor) { e.MoveTo(2, true) }, "^a|e\u0301"},
		"a drag far outside":                       {"a|b", func(e *Editor) { e.MoveTo(1<<62, true) }, "a^b|"},
		"typing replaces the selection":            {"a^b|c", insert("xy", 0), "axy|c"},
		"control characters are dropped":           {"|", insert("a\n\tb\x00\x7f\u2028\xffc", 0), "abc|"},
		"the limit cuts what is inserted":          {"a|b", insert("x"+family+"z", 4), "ax" + family + "|b"},
		"a full field takes nothing":               {"a|b", insert("x", 2), "a|b"},
		"but an accent":                            {"ae|", insert("\u0301", 2), "ae\u0301|"},
		"and a replacement":                        {"a^b|", insert("xy", 2), "ax|"},
		"text that is too long can be cut":         {"abcd|", func(e *Editor) { e.Delete(Character, Backward); e.Insert("x", 2) }, "abc|"},
		"a letter joins the accent after it":       {"|\u0301", insert("e", 0), "e\u0301|"},
		"text replaces a composition":              {"a|", func(e *Editor) { e.Compose("ni", 2); e.Insert("你", 0) }, "a你|"},
		"a commit keeps to the limit":              {"a|", func(e *Editor) { e.Compose("にほん", 0); e.Commit(3) }, "aにほ|"},
	} {
		t.Run(name, func(t *testing.T) {
			e := parse(c.before)
			if c.edit(&e); e != parse(c.after) {
				t.Errorf("got %+v, want %+v", e, parse(c.after))
			}
		})
	}
}

func TestACompositionIsShownInPlaceOfTheSelection(t *testing.T) {
	e := parse("a^bc|d")
	e.Compose("にほ", len("に"))
	if text, caret, from, to := e.Shown(); text != "aにほd" || caret != 4 || from != 1 || to != 7 || e.Text != "abcd" {
		t.Errorf("%q is shown with the caret at %d and the range %d to %d, and the text is %q", text, caret, from, to, e.Text)
	}
}

func TestOneCharacterCannotGrowWithoutLimit(t *testing.T) {
	e := parse("a|")
	for range 10 {
		e.Insert(strings.Repeat("\u0301", 2000), 1)
	}
	if len(e.Text) > MaxBytes || len(e.Text) < MaxBytes/2 {
		t.Errorf("the text has %d bytes, and the limit is %d", len(e.Text), MaxBytes)
	}
}

func TestRandomEditsKeepTheCaretBetweenCharacters(t *testing.T) {
	pieces := []string{"a", " ", "\u0301", "\u200d", "👩", "🇫", "🇷", "ש", "\n", "\xff", "ᄀ", "ᅡ"}
	random := rand.New(rand.NewPCG(1, 2))
	var e Editor
	for range 5000 {
		unit, d, piece := Unit(random.IntN(3)), Direction(random.IntN(2) == 0), pieces[random.IntN(len(pieces))]
		switch random.IntN(8) {
		case 0:
			e.Delete(unit%2, d)
		case 1:
			e.Move(unit, d, random.IntN(2) == 0)
		case 2:
			e.MoveTo(random.IntN(40)-5, false)
		case 3:
			e.Compose(piece, random.IntN(9)-2)
		default:
			e.Insert(piece, 12)
		}
		shown, caret, _, _ := e.Shown()
		for _, at := range []int{e.Caret, e.Anchor} {
			if !utf8.ValidString(shown[:caret]) || Length(e.Text) > 12 || Length(e.Text[:at])+Length(e.Text[at:]) != Length(e.Text) {
				t.Fatalf("the editor is %+v", e)
			}
		}
	}
}
