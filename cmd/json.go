package cmd

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
)

// A union is one JSON object that has the keys of several.
type union []any

func (u union) MarshalJSON() ([]byte, error) {
	var members [][]byte
	for _, object := range u {
		data, err := json.Marshal(object)
		if err != nil {
			return nil, err
		}
		if inner := data[1 : len(data)-1]; len(inner) > 0 {
			members = append(members, inner)
		}
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), nil
}

func writeJSON(w io.Writer, objects ...any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(union(objects))
}
