//go:build !unix

package listen

import "math"

func maxOpenFiles() int { return math.MaxInt32 }
