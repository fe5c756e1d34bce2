package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/lang"
)

func (a *app) replay() *cobra.Command {
	var s search
	var o output
	c := &cobra.Command{
		Use:   "replay TOKEN|FILE [PROGRAM]",
		Short: "Run a failing schedule again",
		Long: `Run the schedule that check printed as a token, or saved with -o NAME.replay. The
exit code is 1 if it still fails. If the program has changed, replay says at which
step it diverged, or that the failure is gone. Name a PROGRAM to try the schedule on
another one, or on a file that has moved. Without one, replay says which file the
schedule is about to run, and on a terminal asks first.`,
		Example:           a.examples("replay bug.replay -o bug.html", "replay bug.replay -p fixed=true", "replay bug.replay repaired.py"),
		Args:              needs("a token or FILE, and at most a PROGRAM", 1, 2),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
		RunE: func(_ *cobra.Command, args []string) error {
			schedule, err := loadSchedule(args[0])
			if err != nil {
				return err
			}
			t, err := a.replayTarget(&s, schedule, args[1:])
			if err != nil {
				return err
			}
			if err := a.prepare(&o); err != nil {
				return err
			}
			if len(args) == 1 && t.code != nil {
				if err := a.confirmRun(t.name); err != nil {
					return err
				}
			}
			schedule.Params = t.params
			report, err := perform(a, &s, t, func(ctx context.Context, p explore.Program, _ explore.Options) (*explore.Report, error) {
				return explore.Replay(ctx, p, schedule)
			})
			if err != nil {
				return err
			}
			a.noteLimit(report.Limit)
			return a.deliverReport(&o, &s, suiteTest{target: t, report: report})
		},
	}
	s.addProgramFlags(a, c)
	s.addTimeoutFlag(c)
	o.addViewFlag(c)
	o.addFlags(c, reportFormats...)
	return c
}

// replayTarget returns the schedule's program, as far as the command line does not say otherwise.
func (a *app) replayTarget(s *search, schedule *explore.Schedule, other []string) (target, error) {
	name, own := schedule.Program, ""
	if len(other) > 0 {
		name, own = lang.Split(other[0])
	}
	s.code.Entry = schedule.Entry
	t, err := a.find(name, &s.code)
	if err != nil {
		return target{}, err
	}
	t.params = schedule.Params
	return t.with(append(s.params, own)...)
}
