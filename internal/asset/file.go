package asset

import "io/fs"

// ReadFile returns the bytes of an asset that is not a picture or a font, under the same rules and limit.
// Its errors leave naming the file to the caller.
func ReadFile(files fs.FS, name string) ([]byte, error) { return read(files, name) }
