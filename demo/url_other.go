//go:build !js

package main

func gameInURL() string { return "" }
