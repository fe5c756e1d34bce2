package kernel

import "path"

// noteSite returns the short form of a site, and remembers the path of its file. If two
// files have one name, it remembers neither.
func (e *Engine) noteSite(s site) string {
	if e.paths == nil {
		e.paths = map[string]string{}
	}
	name := path.Base(s.File)
	if known, seen := e.paths[name]; !seen {
		e.paths[name] = s.File
	} else if known != s.File {
		e.paths[name] = ""
	}
	return s.short()
}

// SourcePath returns the path of a file that a step has named, or "". Pages use it to show source text.
func (m *machine) SourcePath(name string) string {
	if m.engine == nil {
		return ""
	}
	return m.engine.paths[name]
}
