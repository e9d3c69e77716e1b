// Package locate finds a tank in a walled rectangle from lidar scans. It has no clock and no goroutine.
//
// A scan comes as deskewed points in the tank's frame, in the order of their beams. The floor's origin is a corner of
// the rectangle, which lies along its positive axes.
//
// The steps from a scan to a pose are:
//  1. Line extraction cuts the scan into straight segments (segments.go).
//  2. The segments give a heading, and candidates for each wall (candidates.go).
//  3. The candidates give a coarse pose, without a prior position (arena.go).
//  4. Association gives each point a wall and a residual (association.go).
//  5. Scan matching minimises the residuals together with the distance from a prior (scanmatch.go).
//  6. The [Locator] predicts the prior from odometry, and chooses among the matches (locator.go).
//
// A name that ends in Sigma is a standard deviation, in metres or radians.
package locate

// The sides of the arena are numbered anticlockwise from the one that the X axis runs into.
const (
	east = iota
	north
	west
	south
	sides
)

const (
	// wallGate is how far from a wall, in metres, a point may be and still be associated with it.
	wallGate = 0.035
	// coarseWallGate takes its place in the first iteration of a fit, while the walls are only roughly placed.
	coarseWallGate = 1.5 * wallGate
)
