package text

import (
	"fmt"
	"strings"
	"unique"

	"github.com/go-text/typesetting/bidi"

	"github.com/diorama/diorama/internal/asset"
	renderdata "github.com/diorama/diorama/internal/renderdata"
)

// MaxBytes is the limit on the length of a text, with its spans.
const MaxBytes = 1 << 20

// maxLanguageBytes is the length of language tag that BCP 47 asks implementations to allow.
const maxLanguageBytes = 35

// Key is all that a [Layout] depends on.
type Key struct {
	Text, Font string
	Wrap       float32 // the width of a line, in ems; 0 is no limit

	// options is interned, so that a key is quick to hash. The zero Handle stands for the zero Options.
	options unique.Handle[Options]
}

// Options are the settings that most texts leave out. The fields are those of render.Text.
type Options struct {
	Spans      renderdata.SpanList
	Fallbacks  renderdata.FontList
	Variations string
	Language   string
	Direction  bidi.Direction
}

// SetOptions makes options part of the key. The colours of spans are left out, since a layout does not depend on them.
func (k *Key) SetOptions(o Options) {
	o.Spans = renderdata.WithoutColors(o.Spans)
	k.options = unique.Make(o)
}

// request is a valid key, unpacked.
type request struct {
	Options
	spans      []renderdata.Span // these follow the key's Text
	bytes      int               // the length of the key's Text and the spans
	variations asset.Variations
}

// Validate returns the ErrInvalid with which laying the text out would fail, or nil.
func (k *Key) Validate() error {
	_, err := k.unpack()
	return err
}

func (k *Key) unpack() (r request, err error) {
	if k.options != (unique.Handle[Options]{}) {
		r.Options = k.options.Value()
	}
	r.spans, r.bytes = r.Spans.All(), len(k.Text)
	for _, s := range r.spans {
		r.bytes += len(s.Value)
	}
	if r.bytes > MaxBytes {
		return r, fmt.Errorf("%w: a Text has %d bytes, and the limit is %d", renderdata.ErrInvalid, r.bytes, MaxBytes)
	}
	if len(r.Language) > maxLanguageBytes || strings.ContainsFunc(r.Language, notInLanguageTag) {
		return r, fmt.Errorf("%w: a Text's Language must be a tag such as ja or zh-Hant, not %.40q", renderdata.ErrInvalid, r.Language)
	}
	if r.variations, err = asset.ParseVariations(r.Variations); err != nil {
		return r, fmt.Errorf("%w: a Text's Variations: %w", renderdata.ErrInvalid, err)
	}
	return r, nil
}

func notInLanguageTag(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '-' && r != '_'
}
