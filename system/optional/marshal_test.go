package optional_test

import (
	"encoding"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/diorama/diorama/internal/testing/must"
	"github.com/diorama/diorama/system/optional"
)

func TestEachTypeKeepsItsTextAndItsBytes(t *testing.T) {
	type number interface {
		fmt.Stringer
		json.Unmarshaler
		encoding.BinaryMarshaler
		encoding.BinaryUnmarshaler
	}
	for _, c := range []struct {
		value       number
		text, bytes string
	}{
		{new(optional.Float), "1.5", "\x00\x00\xc0\x3f"},
		{new(optional.Int), "-2", "\xfe\xff\xff\xff\xff\xff\xff\xff"},
		{new(optional.Bits), "0", "\xb9\x79\x37\x9e"},
	} {
		v := c.value
		must.OK(t, v.UnmarshalBinary([]byte(c.bytes)))
		if v.UnmarshalBinary([]byte(c.bytes+"x")) == nil || v.UnmarshalBinary(nil) == nil || v.UnmarshalJSON([]byte("true")) == nil {
			t.Errorf("a %T accepts malformed input", v)
		}
		if v.String() != c.text || string(must.Get(json.Marshal(v))) != c.text || string(must.Get(v.MarshalBinary())) != c.bytes {
			t.Errorf("a %T of %s is written as %v", v, c.text, v)
		}
		if must.OK(t, v.UnmarshalJSON([]byte("null"))); v.String() != "unset" {
			t.Errorf("null reads as the %T %v", v, v)
		}
	}
}
