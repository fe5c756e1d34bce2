package suite

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/ravel/ravel/explore"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class      string           `xml:"classname,attr"`
	Name       string           `xml:"name,attr"`
	Time       string           `xml:"time,attr"`
	Properties *junitProperties `xml:"properties"`
	Failure    *junitRemark     `xml:"failure"`
	Error      *junitRemark     `xml:"error"`
	Skipped    *junitRemark     `xml:"skipped"`
	Output     string           `xml:"system-out,omitempty"`
}

type junitRemark struct {
	Type    string `xml:"type,attr,omitempty"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

type junitProperties struct {
	List []junitProperty `xml:"property"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

// timedProperties tell a test that has passed as timed from one that was proved.
func timedProperties(r *explore.Report) *junitProperties {
	list := []junitProperty{{"verdict", r.Verdict}}
	if r.Excused != nil {
		list = append(list, junitProperty{"margin_ns", fmt.Sprint(r.Excused.Stall.Nanoseconds())})
	}
	return &junitProperties{list}
}

// WriteJUnit writes a violation as a failure and a refusal as an error. A check that
// was left unfinished is skipped, so that it is never shown as passed.
func WriteJUnit(w io.Writer, tests []Test, sampled bool, command string) error {
	suite := junitSuite{Name: "ravel", Tests: len(tests)}
	for i := range tests {
		t := &tests[i]
		var report strings.Builder
		if t.Report != nil {
			_ = t.Report.WriteText(&report, 100, command) // a Builder takes everything
		}
		class, name, _ := strings.Cut(t.title(), "::")
		c := junitCase{Class: class, Name: cmp.Or(name, class), Time: fmt.Sprintf("%.3f", t.Took.Seconds()), Output: report.String()}
		switch verdict := t.Verdict(); {
		case verdict == explore.Violated:
			c.Failure, c.Output = &junitRemark{t.Report.Failure.Kind, t.Report.Failure.Message, c.Output}, ""
			suite.Failures++
		case verdict == explore.Timed:
			c.Properties = timedProperties(t.Report)
		case verdict == refused:
			c.Error = &junitRemark{refused, t.remark(), t.Err.Error()}
			suite.Errors++
		case verdict == skipped || t.undecided(sampled):
			c.Skipped = &junitRemark{Message: strings.TrimSuffix(verdict+": "+t.remark(), ": ")}
			suite.Skipped++
		}
		suite.Cases = append(suite.Cases, c)
	}
	data, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   junitSuite
	}{Suite: suite}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, data)
	}
	return err
}
