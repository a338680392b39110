//go:build !js

package main

func inURL(string) string { return "" }
