package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/diorama/diorama/internal/gamestate"
)

// MaxBytes limits the size of the settings file.
const MaxBytes = 1 << 20

var errTooLarge = fmt.Errorf("the settings would take more than the limit of %d bytes", MaxBytes)

// checkFits returns an error unless the values, with one of them replaced, fit in a file that has no indentation.
func checkFits(values gamestate.SettingValues, name string, value json.RawMessage) error {
	const punctuation = len(`"":,`)
	size := len("{}\n") + len(name) + len(value) + punctuation
	for other, value := range values {
		if other != name {
			size += len(other) + len(value) + punctuation
		}
	}
	if size > MaxBytes {
		return errTooLarge
	}
	return nil
}

// format returns the content of a file. It is indented for the player, unless that would make it too large.
func format(values gamestate.SettingValues) ([]byte, error) {
	content, err := json.MarshalIndent(values, "", "  ")
	if err == nil && len(content) >= MaxBytes {
		content, err = json.Marshal(values)
	}
	if err == nil && len(content) >= MaxBytes {
		return nil, errTooLarge
	}
	return append(content, '\n'), err
}

// parse reads the content of a file. A blank file has no settings.
func parse(content []byte) (gamestate.SettingValues, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil || !utf8.Valid(text) || bytes.ContainsRune(text, 0) {
		return nil, errors.New("it is not UTF-8 text")
	}
	values := gamestate.SettingValues{}
	if len(bytes.TrimSpace(text)) == 0 {
		return values, nil
	}
	err = json.Unmarshal(text, &values)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d is not JSON: %w", 1+bytes.Count(text[:max(0, syntax.Offset-1)], []byte("\n")), err)
	}
	if err != nil || values == nil {
		return nil, errors.New(`it is not a JSON object, such as {"best": 12}`)
	}
	// Each value gets the form that a recording gives it, so that a replay sees the same bytes.
	for name, value := range values {
		if values[name], err = json.Marshal(value); err != nil {
			return nil, err
		}
	}
	return values, nil
}
