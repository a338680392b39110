package tmx

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// valueError is an error from an UnmarshalJSON method. The offsets in it count from the start of the value that the method was given.
type valueError struct {
	value []byte
	err   error
}

func (e *valueError) Error() string { return e.err.Error() }

// errorInValue wraps an error with the JSON value that it arose in, unless it is nil or already has one.
func errorInValue(value []byte, err error) error {
	if _, placed := errors.AsType[*valueError](err); placed || err == nil {
		return err
	}
	return &valueError{value, err}
}

// describeJSONError rewords an error from decoding text, and gives its line.
func describeJSONError(text []byte, err error) error {
	offset := 0
	if in, ok := errors.AsType[*valueError](err); ok {
		// encoding/json hands a method a slice of its input, so the capacities tell where that starts.
		if offset, err = cap(text)-cap(in.value), in.err; offset < 0 || offset >= len(text) || &text[offset] != &in.value[0] {
			return err
		}
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset, err = offset+int(syntax.Offset), fmt.Errorf("invalid JSON: %w", err)
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset, err = offset+int(wrong.Offset), describeTypeError(wrong)
	}
	return fmt.Errorf("line %d: %w", 1+bytes.Count(text[:min(offset, len(text))], []byte("\n")), err)
}

func describeTypeError(wrong *json.UnmarshalTypeError) error {
	subject, advice := "this key", ""
	if wrong.Field != "" {
		subject = fmt.Sprintf("the key %q", strings.ToLower(wrong.Field[strings.LastIndex(wrong.Field, ".")+1:]))
	}
	if goKind := wrong.Type.Kind().String(); wrong.Value == "string" && (strings.Contains(goKind, "int") || strings.Contains(goKind, "float")) {
		advice = "; want a number, without quotes"
	}
	return fmt.Errorf("%s cannot have this value: %s%s", subject, wrong.Value, advice)
}

// quotedCell returns an error for the first cell of some layers that is written in quotes, or nil.
func quotedCell(layers []rawLayer) (first error) {
	for i := range layers {
		first = cmp.Or(first, layers[i].Data.quotedCell())
		for _, chunk := range layers[i].Chunks {
			first = cmp.Or(first, chunk.Data.quotedCell())
		}
		first = cmp.Or(first, quotedCell(layers[i].Layers))
	}
	return first
}

func (d *rawData) quotedCell() error {
	if d == nil || d.quoted == nil {
		return nil
	}
	return errorInValue(d.quoted, errors.New("a cell cannot be a string; want a number, without quotes"))
}
