package control

import (
	"math"
	"time"
)

const (
	// A turn takes each track at least once round a circle of their spacing, and skidding only adds to that. Skid
	// factors of 1.15 to 2.5 have been measured. These leave room for errors of size, slip and the gyro's own 3%.
	leastSkid, mostSkid = 0.85, 3.5
	// judgedTurn is large beside backlash, and beside the 10 degrees by which a slow gyro lags a brisk spin.
	judgedTurn = 45 * degree
	// smallTurn is what backlash and vibration can add up to.
	smallTurn = 5 * degree
)

// gyroScale finds a gyro that turns the right way, but by an angle that no skid reconciles with the tracks.
// It judges spins alone: in a wide turn, a little more slip on one side accounts for any angle.
type gyroScale struct {
	halfSpacing float64
	// travelError is of the mean of two tracks, which seldom err most at once.
	travelError float64
	// lag is the most by which the gyro is behind the encoders, in seconds.
	lag float64
	// start is where the present spin began, and farthest the most that it has come to.
	start    odometry
	farthest float64
	// stretch is where the last centimetre or so of travel began.
	stretch odometry
}

func (g *gyroScale) check(at odometry, turnRate float64, powered bool) Cause {
	since := at.since(g.start)
	turned := math.Abs(since.heading)
	g.farthest = max(g.farthest, turned)
	reversed := turned < g.farthest-1.5*smallTurn
	if g.leftTheSpot(at) || !powered || reversed || turned > 4*judgedTurn {
		g.start, g.farthest = at, 0
		return ""
	}

	// byTracks is the turn that the tracks would have made without any skid.
	byTracks := since.turn() * sign(since.heading) / g.halfSpacing
	slack := g.travelError / g.halfSpacing
	// Without the tracks' help it is a hand that turns the hull, and a gyro that reads nothing is a dead one.
	readsTooMuch := turned > judgedTurn && byTracks > turned/10 && byTracks+slack < leastSkid*turned
	unseen := math.Abs(turnRate)*g.lag + smallTurn/2
	readsTooLittle := turned > smallTurn && byTracks-slack > mostSkid*(turned+unseen)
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

// strayTurn finds a sudden turn that the tracks did not make, by a slow gyro. Two garbled samples give one, and so does
// a kick. Such a gyro cannot measure either, so the heading is lost in both cases.
type strayTurn struct {
	// byGyro and byTracks are the turns of about the last half second, the latter as if there were no skid.
	byGyro, byTracks float64
	last             odometry
}

func (s *strayTurn) check(at odometry, halfSpacing float64) bool {
	// The limit is clear of a gyro that lags a reversed spin by 15 degrees, and of coarse encoders' 8.
	const memory, limit = 500 * time.Millisecond, 30 * degree
	const kept = 1 - float64(Period)/float64(memory)
	step := at.since(s.last)
	s.last = at
	s.byGyro = s.byGyro*kept + step.heading
	s.byTracks = s.byTracks*kept + step.turn()/halfSpacing
	explained := max(0, s.byTracks*sign(s.byGyro)) / leastSkid
	return math.Abs(s.byGyro)-explained > limit
}
