//go:build !unix

package port

import "math"

func maxOpenFiles() int { return math.MaxInt32 }
