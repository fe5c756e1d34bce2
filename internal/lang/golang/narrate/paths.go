package narrate

import "path/filepath"

// Path returns the path of the file that [Where] calls by a name, among the files that
// steps were worded from. It returns "" unless there is just one.
func (s *Sources) Path(name string) string {
	var paths []string
	for path := range s.files.Range {
		if filepath.Base(path.(string)) == name {
			paths = append(paths, path.(string))
		}
	}
	if len(paths) != 1 {
		return ""
	}
	return paths[0]
}
