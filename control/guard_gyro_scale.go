package control

import "math"

const (
	// A turn takes each track at least once round a circle of their spacing, and skidding only adds to that. Skid
	// factors of 1.15 to 2.5 have been measured. These leave room for errors of size, slip and the gyro's own 3%.
	leastSkid, mostSkid = 0.85, 3.5
	// judgedTurn is large beside backlash, and beside the 10 degrees by which a slow gyro lags a brisk spin.
	judgedTurn, gyroLag = 45 * degree, 15 * degree
)

// gyroScale finds a gyro that turns the right way, but by an angle that no skid reconciles with the tracks.
// It judges spins alone: in a wide turn, a little more slip on one side accounts for any angle.
type gyroScale struct {
	halfSpacing float64
	// travelError is of the mean of two tracks, which seldom err most at once.
	travelError float64
	// start is where the present spin began, and farthest the most that it has come to.
	start    odometry
	farthest float64
	// stretch is where the last centimetre or so of travel began.
	stretch odometry
}

func (g *gyroScale) check(at odometry, powered bool) Cause {
	since := at.since(g.start)
	turned := math.Abs(since.heading)
	g.farthest = max(g.farthest, turned)
	reversed := turned < g.farthest-gyroLag/2
	if g.leftTheSpot(at) || !powered || reversed || turned > 4*judgedTurn {
		g.start, g.farthest = at, 0
		return ""
	}

	// byTracks is the turn that the tracks would have made without any skid.
	byTracks := since.turn() * sign(since.heading) / g.halfSpacing
	slack := g.travelError / g.halfSpacing
	// Without the tracks' help it is a hand that turns the hull, and a gyro that reads nothing is a dead one.
	readsTooMuch := turned > judgedTurn && byTracks > turned/10 && byTracks+slack < leastSkid*turned
	readsTooLittle := turned > gyroLag/3 && byTracks-slack > mostSkid*(turned+gyroLag)
	if readsTooMuch || readsTooLittle {
		return GyroScale
	}
	return ""
}

// leftTheSpot reports whether a stretch of travel has just ended that was no spin.
func (g *gyroScale) leftTheSpot(at odometry) bool {
	travel := at.since(g.stretch)
	ahead, turn := math.Abs(travel.ahead()), math.Abs(travel.turn())
	if ahead+turn < 5*leastTravel+4*g.travelError {
		return false
	}
	g.stretch = at
	return ahead > 0.7*turn
}
