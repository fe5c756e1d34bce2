package cmd

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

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

func writeCSV(w io.Writer, over sweep, rows [][]graph.Summary) error {
	return writeRecords(w, over, rows, func(s graph.Summary) csvRecord {
		return csvRecord{s.Program, figures(s), s.Complete, strconv.Itoa(s.Unexplored), s.Limit}
	})
}

// writeRecords writes a line for each program. The zero sweep leaves out the parameter's column.
func writeRecords[T any](w io.Writer, over sweep, rows [][]T, describe func(T) csvRecord) error {
	header := slices.Concat([]string{"program"}, figureNames, []string{"complete", "unexplored", "limit"})
	if over.parameter != "" {
		header = slices.Insert(header, 0, textCell(over.parameter))
	}
	records := [][]string{header}
	for i, row := range rows {
		for _, program := range row {
			r := describe(program)
			var record []string
			if over.parameter != "" {
				record = append(record, strconv.Itoa(over.values[i]))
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
