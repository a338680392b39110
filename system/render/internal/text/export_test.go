package text

// ShapedChars counts the characters that have gone through the shaper in laying out one text.
func ShapedChars(fonts Fonts, key Key) (int, error) {
	r, err := key.unpack()
	if err != nil {
		return 0, err
	}
	var b builder
	_, err = b.build(fonts, &key, &r)
	return b.line.shapedChars, err
}
