//go:build !amd64 || purego

package batch

// projectBlock is projectBlockPortable where there is no assembly for it.
var projectBlock = projectBlockPortable
