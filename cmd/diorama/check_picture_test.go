package main

import (
	"os"
	"strings"
	"testing"
)

func TestCheckNamesAPrefabsBadImageFontOrShader(t *testing.T) {
	t.Chdir(t.TempDir())
	for components, want := range map[string]string{
		"Sprite: {image: monitor}":                            "",
		"Sprite: {image: gone.png}":                           `image "gone.png"`,
		"Sprite: {image: p.yaml}":                             `image "p.yaml"`,
		"Emitter: {image: gone.png}":                          `image "gone.png"`,
		"Text: {value: a, font: gone.ttf}":                    `font "gone.ttf"`,
		"Shader: {file: gone.kage}":                           `shader "gone.kage"`,
		"Camera2d: {}, Viewport: {shader: {file: gone.kage}}": `shader "gone.kage"`,
	} {
		if err := os.WriteFile("p.yaml", []byte("prefabs: {Lamp: {components: {Transform2d: {}, "+components+"}}}"), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := new(checkCommand).check("p.yaml")
		if (err == nil) != (want == "") || err != nil && (!strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), `"Lamp"`)) {
			t.Errorf("%s: got %v, want %q", components, err, want)
		}
	}
}
