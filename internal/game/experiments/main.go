// Command experiments measures the tables of docs/experiments.md, and prints them as Markdown.
//
//	go run ./internal/game/experiments backtrack
package main

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

var experiments = map[string]func(*sampler) table{
	"backtrack": backtrack, "melee": melee, "guns": guns, "walls": walls, "flattener": flattener,
}

func main() {
	s := &sampler{rounds: 50}
	flag.IntVar(&s.blocks, "blocks", 20, "independent blocks of 50 rounds for each figure, at least 2")
	flag.Uint64Var(&s.seed, "seed", 1, "fixes every block")
	flag.Parse()
	experiment := experiments[flag.Arg(0)]
	if experiment == nil || flag.NArg() != 1 || s.blocks < 2 {
		names := slices.Sorted(maps.Keys(experiments))
		fmt.Fprintf(os.Stderr, "usage: experiments [FLAGS] %s\n", strings.Join(names, "|"))
		flag.PrintDefaults()
		os.Exit(2)
	}
	fmt.Print(experiment(s))
}

// table is rows of cells, the first row being the heading.
type table [][]string

func (t table) String() string {
	var text strings.Builder
	for i, row := range t {
		fmt.Fprintf(&text, "| %s |\n", strings.Join(row, " | "))
		if i == 0 {
			fmt.Fprintf(&text, "|%s\n", strings.Repeat("---|", len(row)))
		}
	}
	return text.String()
}
