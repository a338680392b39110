package enum_test

import (
	"testing"

	"github.com/diorama/diorama/internal/base/enum"
)

func TestKnownAndUnknownNames(t *testing.T) {
	names := []string{"left", "right"}
	var side uint8
	if err := enum.Parse(&side, []byte("right"), names, "a side"); err != nil || enum.Name(side, names, "Side") != "right" {
		t.Errorf("got %d and %v", side, err)
	}
	if err := enum.Parse(&side, []byte("up"), names, "a side"); err == nil || err.Error() != "a side is one of [left right]" || side != 1 {
		t.Errorf("got %d and %v", side, err)
	}
	if got := enum.Name(uint8(2), names, "Side"); got != "Side(2)" {
		t.Errorf("got %q", got)
	}
}
