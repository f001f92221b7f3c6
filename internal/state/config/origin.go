package config

import (
	"fmt"

	"github.com/belay-hooks/belay/internal/base/words"
)

// Layer is a source of settings.
type Layer string

// The layers.
const (
	Default     Layer = "default"
	EnvFile     Layer = "env-file"
	Environment Layer = "environment"
	User        Layer = "user"
	Project     Layer = "project"
	Flag        Layer = "flag"
	Managed     Layer = "managed"
)

// Origin is where a value was given.
type Origin struct {
	Layer Layer
	Name  string // the file, variable or flag

	doc  *document
	path string // the value's place in doc
}

// String gives the file and line, the variable or the flag.
func (o Origin) String() string {
	if o.Name == "" {
		return string(o.Layer)
	}
	if o.doc != nil {
		if line := o.doc.line(o.path); line > 0 {
			return fmt.Sprintf("%s:%d", o.Name, line)
		}
	}
	return o.Name
}

// at gives the origin of a value inside this one.
func (o Origin) at(name string) Origin {
	if o.path != "" {
		o.path += "."
	}
	o.path += name
	return o
}

// Errorf describes a mistake made at this place, in one line.
func (o Origin) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %s", words.Plain(o.String()), words.Plain(words.Cut(fmt.Sprintf(format, args...), 400)))
}

// Origin tells where the setting of this name came from.
func (s *Settings) Origin(name string) Origin {
	if o, ok := s.origins[name]; ok {
		return o
	}
	return Origin{Layer: Default}
}
