package control

import (
	"math"
	"time"

	"tankd/hal"
)

const (
	// A tank cannot move sideways, so it steers back to its line over this distance, by no more than this angle.
	lookAhead, maxSteer = 0.12, 6 * degree
	// Stiction makes finer corrections hunt, so a standing tank this close to its target is left alone, until it is
	// twice as far off.
	closeDistance, closeAngle = 0.001, 0.2 * degree
	// A tank that cannot get that close is allowed as much again for each of these that it tries, up to a limit.
	easingSteps, maxEasing = 50, 5
	// Below this a track sticks and slips.
	creep = 0.006
	// maxCatchUp keeps a tank that was held back from lunging when it is let go.
	maxCatchUp = 0.1
	// settleSteps is how long the tank must have been left alone to count as at rest.
	settleSteps = 15
)

// tracker turns a plan into duties. It is two controllers, for distance and for heading, each asking for the speed
// that would close its error; the motor model then gives the voltage for those speeds.
type tracker struct {
	model  Model
	tuning tuning

	target hal.Pose
	// wholeTurns brings the plan's headings to the same turn as the estimate's.
	wholeTurns                  hal.Radians
	travel                      float64 // along the tank's heading, from one end of the plan to the other
	stuckSteps                  int
	stuckAt                     vector // of the two axes
	atDistance, atHeading       bool
	standingSteps, restingSteps int
}

func (t *tracker) begin(plan *Plan, e *estimator) {
	t.wholeTurns = 2 * math.Pi * hal.Radians(math.Round(float64(e.pose.Heading-plan.From.Heading)/(2*math.Pi)))
	sin, cos := math.Sincos(float64(plan.From.Heading+plan.To.Heading) / 2)
	t.travel = float64(plan.To.X-plan.From.X)*cos + float64(plan.To.Y-plan.From.Y)*sin
	t.restingSteps = 0
}

func (t *tracker) settled() bool { return t.restingSteps >= settleSteps }

func (t *tracker) duties(plan *Plan, elapsed time.Duration, e *estimator) (left, right hal.Duty) {
	done, _, _ := plan.progress(elapsed)
	turn := plan.To.Heading - plan.From.Heading
	t.target = hal.Pose{
		X:       plan.From.X + (plan.To.X-plan.From.X)*hal.Metres(done),
		Y:       plan.From.Y + (plan.To.Y-plan.From.Y)*hal.Metres(done),
		Heading: plan.From.Heading + t.wholeTurns + turn*hal.Radians(done),
	}
	// A duty acts only after the delay, so it is chosen for then. What follows a plan without ramps is not known,
	// and most likely is more of the same, so its speed holds until it is overdue.
	ahead := elapsed + t.model.Delay
	if plan.Ramp == 0 && !plan.Last && elapsed < plan.Lasts+Period {
		ahead = 0
	}
	_, rate, gain := plan.progress(ahead)
	turnTravel := float64(turn) * e.arm

	then := e.forecast()
	speed := t.speeds(t.travel*rate, turnTravel*rate, e, &then)
	if speed == (sides{}) && math.Abs(e.ahead.speed)+math.Abs(e.turn.speed) < 2*creep {
		t.restingSteps++
		return 0, 0
	}
	t.restingSteps = 0
	// Back EMF already pulls a motor to its speed at 1/timeConstant, and feedback adds only the rest.
	aheadStiffness := max(0, t.tuning.ahead.speed-1/t.model.timeConstant())
	turnStiffness := max(0, t.tuning.turn.speed-1/t.model.timeConstant())
	volts := t.model.volts(speed, mix(
		t.travel*gain+aheadStiffness*(speed.ahead()-then.speed.ahead()),
		turnTravel*gain+turnStiffness*(speed.turn()-then.speed.turn())))
	if rate == 0 {
		// Allowing for more scrub than there is makes a tank hunt about its final heading. Too little only slows it.
		doubtful := min(1, t.model.Doubt.Motors) * float64(t.model.Scrub) * speed.spinShare()
		volts = mix(volts.ahead(), volts.turn()-doubtful)
	}
	volts.left += t.model.Left.breakaway(then.speed.left, speed.left)
	volts.right += t.model.Right.breakaway(then.speed.right, speed.right)
	shove := t.shove(speed, e)
	return share(
		(volts.ahead()-e.ahead.unexplained)/e.supply+shove.ahead(),
		(volts.turn()-e.turn.unexplained)/e.supply+shove.turn())
}

// shove is extra duty for a tank that should be moving and is not. Feedback alone is slow to free one that is asked to
// creep, and only at high power can the guard tell a stall from stiction.
func (t *tracker) shove(wanted sides, e *estimator) sides {
	const afterSteps, perStep = 12, 0.025
	fastest := max(math.Abs(wanted.left), math.Abs(wanted.right))
	at := e.measured()
	moved := math.Abs(at.x-t.stuckAt.x)+math.Abs(at.y-t.stuckAt.y) > closeDistance/2
	t.stuckSteps++
	if moved || fastest < 1.5*creep {
		t.stuckSteps, t.stuckAt = 0, at
	}
	if t.stuckSteps <= afterSteps {
		return sides{}
	}
	duty := float64(t.stuckSteps-afterSteps) * perStep / fastest
	return sides{wanted.left * duty, wanted.right * duty}
}

// speeds is the plan's own speeds, in metres of track, plus what would close the distance to the target.
func (t *tracker) speeds(ahead, turn float64, e *estimator, then *forecast) sides {
	sin, cos := math.Sincos(float64(e.pose.Heading))
	off := vector{float64(t.target.X - e.pose.X), float64(t.target.Y - e.pose.Y)}
	behind := off.dot(vector{cos, sin}) + ahead*then.after.Seconds() - then.travel.ahead()
	// This is from the plan's line. From the tank's own, lagging far behind would multiply every error of heading.
	sin, cos = math.Sincos(float64(t.target.Heading))
	aside := off.dot(vector{-sin, cos})
	// Steering mends nothing at a standstill, so it fades out there and the tank ends on the planned heading.
	steer := clamp(aside/lookAhead, maxSteer) * ahead / (math.Abs(ahead) + 0.02)
	askew := float64(t.target.Heading-e.pose.Heading) + steer
	askew += (turn*then.after.Seconds() - then.travel.turn()) / e.arm

	standing := ahead == 0 && turn == 0
	if t.standingSteps++; !standing {
		t.standingSteps = 0
	}
	easing := min(1+float64(t.standingSteps)/easingSteps, maxEasing)
	t.atDistance = standing && isClose(behind, closeDistance*easing, t.atDistance)
	t.atHeading = standing && isClose(askew, closeAngle*easing, t.atHeading)
	return mix(
		ahead+catchUp(t.tuning.ahead.position*behind, standing, t.atDistance),
		turn+catchUp(t.tuning.turn.position*askew*e.arm, standing, t.atHeading))
}

// breakaway is the voltage that a standing track needs to start, beyond what it needs to keep going.
func (k *Track) breakaway(speed, wanted float64) float64 {
	if math.Abs(speed) > creep/2 {
		return 0
	}
	m := k.motor(wanted)
	return float64(m.DeadBand-m.KS) * sign(wanted)
}

func isClose(off, tolerance float64, was bool) bool {
	return math.Abs(off) < tolerance || was && math.Abs(off) < 2*tolerance
}

func catchUp(speed float64, standing, arrived bool) float64 {
	if arrived {
		return 0
	}
	if standing && math.Abs(speed) < creep {
		return creep * sign(speed)
	}
	return clamp(speed, maxCatchUp)
}

// share divides the power between driving and turning. Heading wins when there is not enough for both: a tank that is
// late is still on its path.
func share(ahead, turn float64) (left, right hal.Duty) {
	turn = clamp(turn, 1)
	duty := mix(clamp(ahead, 1-math.Abs(turn)), turn)
	return hal.Duty(duty.left), hal.Duty(duty.right)
}
