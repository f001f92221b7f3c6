package dashclaw

import "github.com/belay-hooks/belay/internal/base/fields"

// act is the evidence that the server grades for itself.
type act struct {
	Kind    string      `json:"kind"`
	Command string      `json:"command,omitempty"`
	Script  *actScript  `json:"script,omitempty"`
	File    *actFile    `json:"file,omitempty"`
	Request *actRequest `json:"request,omitempty"`
}

type actScript struct {
	Path    string `json:"path"`
	Excerpt string `json:"content_excerpt,omitempty"`
}

type actFile struct {
	Path    string `json:"path"`
	Excerpt string `json:"content_excerpt,omitempty"`
	Bytes   int    `json:"bytes"`
}

type actRequest struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	Body   string `json:"body_excerpt"`
}

// fit brings the command within its cap and the whole act within its own, which counts escapes.
// Excerpts give way before the command does.
func (a *act) fit() {
	const maxCommand, maxAct = 8192, 16384
	if a == nil {
		return
	}
	command := a.Command
	a.Command = abridge(command, maxCommand)
	shorter := func(text string) int { return units(text) * 3 / 4 }
	for units(string(fields.JSON(a))) > maxAct {
		switch {
		case a.Script != nil && a.Script.Excerpt != "":
			a.Script.Excerpt = cut(a.Script.Excerpt, shorter(a.Script.Excerpt))
		case a.File != nil:
			a.File.Excerpt = cut(a.File.Excerpt, shorter(a.File.Excerpt))
		case a.Request != nil:
			a.Request.Body = abridge(a.Request.Body, shorter(a.Request.Body))
		default:
			a.Command = abridge(command, shorter(a.Command))
		}
	}
}
