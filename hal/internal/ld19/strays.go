package ld19

import (
	"math"

	"tankd/hal"
)

// Dust, sunlight and edges give weak echoes where nothing stands. LDROBOT's own software removes them, and these
// limits are its own, except for loneIntensity.
const (
	strayReach hal.Metres = 5
	// Beams lie on one surface if each range is within this share of the one before.
	sameSurface = 0.03
	// A surface of so few beams is a stray if it is weaker than this. In real captures 19 echoes in 20 reach it.
	// LDROBOT asks for 220, which a quarter of all echoes fail, and so might a chair's leg.
	loneBeams, loneIntensity = 2, 200
	// A wider one is a stray only if it has next to no strength.
	smallBeams, smallIntensity = 15, 15
)

// dropStrays turns stray echoes into beams from which nothing came back. Each beam has an intensity.
func dropStrays(beams []hal.Beam, intensities []byte) {
	for from := 0; from < len(beams); {
		to := from + 1
		for to < len(beams) && adjoins(beams[to-1].Range, beams[to].Range) {
			to++
		}
		if beams[from].Range < strayReach && weak(intensities[from:to]) {
			for i := from; i < to; i++ {
				beams[i].Range = 0
			}
		}
		from = to
	}
}

func adjoins(before, next hal.Metres) bool {
	return math.Abs(float64(next-before)) <= sameSurface*float64(before)
}

// weak says whether a surface's echoes are too faint for so few of them.
func weak(intensities []byte) bool {
	sum := 0
	for _, intensity := range intensities {
		sum += int(intensity)
	}
	beams, mean := len(intensities), sum/len(intensities)
	lone := beams <= loneBeams && mean < loneIntensity
	small := beams <= smallBeams && mean <= smallIntensity
	return lone || small
}
