package asset

import (
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/diorama/diorama/internal/asset/assetfs"
)

// maxShaderBytes is the limit on the size of a shader's source.
const maxShaderBytes = 1 << 20

// ReadShader returns the [ShaderSource] of a Kage file. Errors name the file.
func ReadShader(files fs.FS, name string) (string, error) {
	data, err := assetfs.ReadFile(files, path.Clean(name))
	if err == nil && len(data) > maxShaderBytes {
		err = fmt.Errorf("%w: the limit is %d MiB", assetfs.ErrTooLarge, maxShaderBytes>>20)
	}
	if err != nil {
		return "", fmt.Errorf("shader %q: %w", name, err)
	}
	return ShaderSource(data), nil
}

// ShaderSource returns the text of a Kage file without any byte order mark, after which Ebitengine would not see a "//kage:unit" directive.
func ShaderSource(file []byte) string { return strings.TrimPrefix(string(file), "\uFEFF") }
