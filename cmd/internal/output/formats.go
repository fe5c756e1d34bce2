package output

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/graph/draw"
)

// A Union is one JSON object that has the keys of several.
type Union []any

// MarshalJSON joins the members of the objects.
func (u Union) MarshalJSON() ([]byte, error) {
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

// WriteJSON writes the keys of some objects as one object.
func WriteJSON(w io.Writer, objects ...any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(Union(objects))
}

// GraphFormats are the extensions that one graph can be written under.
var GraphFormats = []string{".svg", ".html", ".dot", ".mmd", ".json", ".ravel"}

// WriteGraph saves or draws a graph. Of a picture it says which kind was drawn, and why.
func WriteGraph(w io.Writer, format string, g *graph.Graph) (drawn string, err error) {
	switch format {
	case ".ravel":
		return "", g.Save(w) // always the full graph, from which any view can be made
	case ".json":
		return "", g.WriteJSON(w)
	}
	return DrawGraphs(w, format, g)
}

// DrawGraphs draws one picture of some graphs.
func DrawGraphs(w io.Writer, format string, graphs ...*graph.Graph) (drawn string, err error) {
	switch format {
	case ".dot":
		return "", draw.DOT(w, graphs...)
	case ".mmd":
		return "", draw.Mermaid(w, graphs...)
	case ".html":
		return draw.HTML(w, graphs...)
	}
	return draw.SVG(w, graphs...)
}
