package print

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/ravel/ravel/cmd/internal/flags"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/text"
)

// A csvRecord is what a line says of one program.
type csvRecord struct {
	program           string
	figures           []figure
	complete          bool
	unexplored, limit string
}

// CSV writes the figures of each program in each row.
func CSV(w io.Writer, over flags.Sweep, rows [][]graph.Summary) error {
	return writeRecords(w, over, rows, func(s graph.Summary) csvRecord {
		return csvRecord{s.Program, figures(s), s.Complete, strconv.Itoa(s.Unexplored), s.Limit}
	})
}

// writeRecords writes a line for each program. The zero sweep leaves out the parameter's column.
func writeRecords[T any](w io.Writer, over flags.Sweep, rows [][]T, describe func(T) csvRecord) error {
	// Like the keys of JSON, the columns are the same in every view.
	header := slices.Concat([]string{"program"}, figureNames(false), []string{"complete", "unexplored", "limit"})
	if over.Parameter != "" {
		header = slices.Insert(header, 0, textCell(over.Parameter))
	}
	records := [][]string{header}
	for i, row := range rows {
		for _, program := range row {
			r := describe(program)
			var record []string
			if over.Parameter != "" {
				record = append(record, strconv.Itoa(over.Values[i]))
			}
			record = append(record, textCell(r.program))
			for _, f := range r.figures {
				if f.value == nil {
					record = append(record, "")
				} else {
					record = append(record, f.value.String())
				}
			}
			records = append(records, append(record, strconv.FormatBool(r.complete), r.unexplored, r.limit))
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}

// textCell spells out control characters, and puts an apostrophe before text that a
// spreadsheet would take for a formula.
func textCell(s string) string {
	s = text.Plain(s)
	if strings.IndexAny(strings.TrimSpace(s), "=+-@＝＋－＠") == 0 {
		return "'" + s
	}
	return s
}

// SizesCSV is [CSV] for the sizes that a symbolic search has counted.
func SizesCSV(w io.Writer, over flags.Sweep, rows [][]graph.Size) error {
	return writeRecords(w, over, rows, func(s graph.Size) csvRecord {
		return csvRecord{s.Program, sizeFigures(s), s.Complete, "", s.Limit}
	})
}
