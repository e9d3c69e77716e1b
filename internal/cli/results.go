package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"tankd/arena"
	"tankd/internal/game/series"
)

// results is the outcome of any command that plays rounds. One with more to say embeds it in its own JSON object.
type results struct {
	Rounds  int         `json:"rounds"`
	Ticks   int64       `json:"ticks"`
	Results []botResult `json:"results"` // in the order of the arguments
}

type botResult struct {
	Bot          string  `json:"bot"`
	Rounds       int     `json:"rounds"`
	Firsts       int     `json:"firsts"`
	Score        int64   `json:"score"`
	Shots        int     `json:"shots"`
	Hits         int     `json:"hits"`
	WallHits     int     `json:"wall_hits"`
	Reversals    int     `json:"reversals"`
	MeanSpeed    float64 `json:"mean_speed"`
	MeanDistance float64 `json:"mean_distance"`

	WinShare          float64    `json:"win_share"`
	WinShareInterval  [2]float64 `json:"win_share_ci95"`
	ScoreShare        float64    `json:"score_share"`
	MeanScore         float64    `json:"mean_score"`
	MeanScoreInterval []float64  `json:"mean_score_ci95,omitempty"`

	Faults int    `json:"faults"`
	Fault  string `json:"fault,omitempty"`
}

func newResults(r arena.Result) results {
	total := 0.0
	for _, s := range r.Standings {
		total += s.Score
	}
	out := results{Rounds: r.Rounds, Ticks: r.Ticks}
	for _, s := range r.Standings {
		b := botResult{
			Bot: s.Name, Rounds: s.Rounds, Firsts: s.Firsts, Score: int64(math.Round(s.Score)), Shots: s.Shots, Hits: s.Hits,
			WallHits: s.WallHits, Reversals: s.Reversals, MeanSpeed: s.MeanSpeed(), MeanDistance: s.MeanDistance(),
			WinShare: ratio(s.Firsts, s.Rounds), ScoreShare: ratio(s.Score, total), MeanScore: ratio(s.Score, float64(s.Rounds)),
			Faults: s.Faults,
		}
		b.WinShareInterval[0], b.WinShareInterval[1] = series.WinInterval(s)
		if margin, known := series.ScoreMargin(s); known {
			b.MeanScoreInterval = []float64{b.MeanScore - margin, b.MeanScore + margin}
		}
		if s.Fault != nil {
			b.Fault = s.Fault.Error()
		}
		out.Results = append(out.Results, b)
	}
	return out
}

func ratio[T int | float64](part, whole T) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

// printTable writes the results for people to read.
func (r results) printTable(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%s, %s\n", counted(int64(r.Rounds), "round"), counted(r.Ticks, "tick"))
	fmt.Fprintln(table, "bot\tfirsts\twon (95% CI)\tscore\tshare\ta round (95% CI)\thits/shots\twall hits\tspeed\tdistance")
	for _, b := range r.Results {
		margin := ""
		if b.MeanScoreInterval != nil {
			margin = fmt.Sprintf(" ± %.1f", b.MeanScoreInterval[1]-b.MeanScore)
		}
		fmt.Fprintf(table, "%s\t%d\t%s\t%d\t%.1f%%\t%.1f%s\t%d/%d\t%d\t%.2f\t%.0f\n", b.Bot, b.Firsts, b.won(), b.Score,
			100*b.ScoreShare, b.MeanScore, margin, b.Hits, b.Shots, b.WallHits, b.MeanSpeed, b.MeanDistance)
	}
	return table.Flush()
}

func (b botResult) won() string {
	return fmt.Sprintf("%.1f%% (%.1f-%.1f)", 100*b.WinShare, 100*b.WinShareInterval[0], 100*b.WinShareInterval[1])
}

// printFaults says which bots were disabled, and why.
func (r results) printFaults(w io.Writer) {
	for _, b := range r.Results {
		if b.Faults > 0 {
			fmt.Fprintf(w, "tankd: %s (in %d of %s)\n", b.Fault, b.Faults, counted(int64(b.Rounds), "round"))
		}
	}
}

func counted(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

func jsonFlag(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, "json", false, "print the result as one JSON object")
}

func (a *app) printJSON(object any) error { return json.NewEncoder(a.stdout).Encode(object) }
