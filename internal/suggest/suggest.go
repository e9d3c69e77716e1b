// Package suggest finds the name that someone probably meant to type.
package suggest

import (
	"math"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longest bounds the work done on a word, which may come from anywhere. No name of ours is nearly as long.
const longest = 128

// Nearest returns the valid name that takes the fewest edits to reach from word, whatever the letter case.
// A name that contains the word counts as two edits away at most, so that "random" finds "randommovement".
// Of equally near names the first wins. It returns "" only if valid is empty.
func Nearest(word string, valid []string) string {
	word = strings.ToLower(word[:min(len(word), longest)])
	nearest, fewest := "", math.MaxInt
	for _, name := range valid {
		lower := strings.ToLower(name)
		edits := levenshtein.ComputeDistance(word, lower)
		if len(word) > 2 && strings.Contains(lower, word) {
			edits = min(edits, 2)
		}
		if edits < fewest {
			nearest, fewest = name, edits
		}
	}
	return nearest
}
