package sunstone

import (
	"os"
	"regexp"
	"testing"
)

func TestEachSignThatNamesAKeyHasWordingForOtherDevices(t *testing.T) {
	signText, key := regexp.MustCompile(`name="text" value="(.*)"`), regexp.MustCompile(`\b(arrow|Space|Escape|Enter|Up|Down|[B-Z])\b`)
	unused := len(hints) - 2 // the title's and the pause menu's are on no sign
	for _, level := range []string{desert, tomb} {
		file, err := os.ReadFile("../maps/" + level + ".tmx")
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range signText.FindAllStringSubmatch(string(file), -1) {
			if _, reworded := hints[match[1]]; reworded {
				unused--
			} else if key.MatchString(match[1]) {
				t.Errorf("hints lacks %q", match[1])
			}
		}
	}
	if unused != 0 {
		t.Errorf("%d hints are for no sign", unused)
	}
}
