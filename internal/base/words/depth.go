package words

// MaxDepth is the [Depth] past which a text is not handed to a decoder.
const MaxDepth = 500

// Depth estimates how deeply JSON, TOML or the like is nested, by its brackets and dotted names.
// Their decoders have no such limit, and the work on each key grows with its depth.
func Depth(text string) (deepest int) {
	brackets, dots := 0, 0
	for i := range len(text) {
		switch text[i] {
		case '[', '{':
			brackets++
		case ']', '}':
			brackets = max(0, brackets-1)
		case '.':
			dots++
		case '\n', ',':
			dots = 0
		}
		deepest = max(deepest, brackets+dots)
	}
	return deepest
}
