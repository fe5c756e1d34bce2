package cmd

import (
	"errors"
	"io"
)

// A result is what a command found, in each form that it can take.
type result struct {
	text func() error
	json []any // objects, whose keys are printed as one
	file fileFunc
}

// A fileFunc writes a format. If that is a picture, it says which kind and why.
type fileFunc func(w io.Writer, format string) (drawn string, err error)

// pictures is what --json adds about the files that were drawn.
type pictures struct {
	Drawn map[string]string `json:"pictures,omitempty"` // by format
}

// deliver prints a result and writes its files. One that fails does not stop the
// others, as the search may have been long.
func (a *app) deliver(o *output, r result) error {
	var failures []error
	if !o.json {
		failures = append(failures, r.text())
		if len(o.paths) > 0 {
			a.stdout.say("")
		}
	}
	drawn := map[string]string{}
	for _, path := range o.paths {
		format, note := formatOf(path), ""
		err := a.files.Write(path, func(w io.Writer) (err error) {
			note, err = r.file(w, format)
			return err
		})
		if err != nil {
			failures = append(failures, writeError(path, err))
			continue
		}
		if note != "" {
			drawn[format[1:]], note = note, ": "+note
		}
		if !o.json {
			a.stdout.say("wrote %s%s", path, note)
		}
	}
	if o.json {
		failures = append(failures, writeJSON(&a.stdout, append(r.json, pictures{drawn})...))
	}
	return errors.Join(failures...)
}
