package fonttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The paths of fonts from Debian's fonts-noto-core, fonts-wqy-microhei and fonts-wqy-zenhei.
const (
	NotoSans       = "/usr/share/fonts/truetype/noto/NotoSans-Regular.ttf"
	NotoArabic     = "/usr/share/fonts/truetype/noto/NotoSansArabic-Regular.ttf"
	NotoDevanagari = "/usr/share/fonts/truetype/noto/NotoSansDevanagari-Regular.ttf"
	NotoHebrew     = "/usr/share/fonts/truetype/noto/NotoSansHebrew-Regular.ttf"
	NotoThai       = "/usr/share/fonts/truetype/noto/NotoSansThai-Regular.ttf"
	MicroHei       = "/usr/share/fonts/truetype/wqy/wqy-microhei.ttc"
	ZenHei         = "/usr/share/fonts/truetype/wqy/wqy-zenhei.ttc"
)

// Read returns the bytes of an installed font, or skips the test if it is absent.
func Read(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Skipf("the font is not installed: %v", err)
	}
	return data
}

// RobotoFlex returns the path of a variable font that comes with the Ebitengine module. It skips the test if there is no go command.
func RobotoFlex(t testing.TB) string {
	t.Helper()
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/hajimehoshi/ebiten/v2").Output()
	if err != nil {
		t.Skipf("cannot find the Ebitengine module: %v", err)
	}
	return filepath.Join(strings.TrimSpace(string(dir)), "text", "v2", "testdata", "RobotoFlex.ttf")
}
