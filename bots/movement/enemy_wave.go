package movement

import (
	"math"

	"tankd/arena/rules"
	"tankd/bots"
	"tankd/bots/internal/situation"
	"tankd/bots/targeting"
)

const (
	// A tank's edge reaches past the guess factors of its centre, which end at ±1.
	widestFactor = 1.25
	waveBins     = 150
)

// enemyWave is an enemy's wave, and how likely its bullet is to be in each part of it.
type enemyWave struct {
	targeting.Wave
	shot      Shot
	situation situation.Situation // ours, when the enemy aimed

	direct    vector
	perRadian float64 // guess factors
	chance    [waveBins]float64
	exposed   [waveBins]float64 // the chance, less what our own bullets will stop
}

func newEnemyWave(wave targeting.Wave, shot Shot, s situation.Situation) *enemyWave {
	return &enemyWave{
		Wave: wave, shot: shot, situation: s,
		direct: towards(wave.Direct), perRadian: wave.Way / math.Asin(rules.MaxVelocity/wave.Speed),
	}
}

func factorOf(bin int) float64 { return (float64(bin)+0.5)/waveBins*2*widestFactor - widestFactor }

// expect adds a peak to the chances. The peak has long tails, so that a place farther from it is always safer.
func (w *enemyWave) expect(factor, weight float64) {
	const width = 0.05
	for bin := range w.chance {
		off := (factorOf(bin) - factor) / width
		w.chance[bin] += weight / (1 + off*off)
	}
}

// span is a range of directions from a wave's origin, as tangents of their angles from head-on.
type span struct{ low, high float64 }

func emptySpan() span { return span{math.Inf(1), math.Inf(-1)} }

// include widens a span to a point, given from the wave's origin.
func (w *enemyWave) include(s *span, p vector) {
	tangent := p.dot(w.direct.right()) / max(p.dot(w.direct), 1e-6)
	s.low, s.high = min(s.low, tangent), max(s.high, tangent)
}

// overlap calls visit with each bin that a span covers, and the share of it that is covered.
func (w *enemyWave) overlap(s span, visit func(bin int, share float64)) {
	if s.low > s.high {
		return
	}
	place := func(tangent float64) float64 {
		return max(0, min((math.Atan(tangent)*w.perRadian/widestFactor+1)/2, 1)) * waveBins
	}
	a, b := place(s.low), place(s.high)
	from, to := min(a, b), max(a, b)
	for bin := int(from); float64(bin) < to; bin++ {
		visit(bin, min(to, float64(bin+1))-max(from, float64(bin)))
	}
}

// risk is the chance that the bullet is within a span.
func (w *enemyWave) risk(s span) (sum float64) {
	w.overlap(s, func(bin int, share float64) { sum += share * w.exposed[bin] })
	return sum
}

// halfDiagonal is the farthest that any part of a tank is from its centre.
const halfDiagonal = halfTank * math.Sqrt2

// lead is how far a point is ahead of the bullet's step at a tick. It is negative once the whole step is past.
func (w *enemyWave) lead(p bots.Point, tick int) float64 {
	return w.Origin.DistanceTo(p) - w.Radius(tick-1)
}

// cover widens a span to every shot that would hit a tank at a point in one tick. The extremes lie where the ends of
// the bullet's step cross the tank's sides, or at corners within that step.
func (w *enemyWave) cover(s *span, at bots.Point, tick int) {
	inner, outer := w.Radius(tick-1), w.Radius(tick)
	centre := between(w.Origin, at)
	for _, side := range [...]float64{-halfTank, halfTank} {
		x, y := centre.x+side, centre.y+side
		for _, corner := range [...]vector{{x, centre.y - halfTank}, {x, centre.y + halfTank}} {
			if d := corner.length(); d >= inner && d <= outer {
				w.include(s, corner)
			}
		}
		for _, r := range [...]float64{inner, outer} {
			// Where a circle misses a side's line the root is NaN, which fails the comparison.
			if cross := math.Copysign(math.Sqrt(r*r-x*x), centre.y); math.Abs(cross-centre.y) <= halfTank {
				w.include(s, vector{x, cross})
			}
			if cross := math.Copysign(math.Sqrt(r*r-y*y), centre.x); math.Abs(cross-centre.x) <= halfTank {
				w.include(s, vector{cross, y})
			}
		}
	}
}

// shade applies the bullet shadow of one of our bullets, given as it was fired. A shot in the shadow would hit that
// bullet, and so never arrive.
func (w *enemyWave) shade(ours bots.Bullet) {
	step := towards(ours.Heading).times(rules.BulletSpeed(ours.Power))
	start := between(w.Origin, ours.Position)
	for tick := max(ours.Fired, w.Tick+1); ; tick++ {
		from := start.plus(step.times(float64(tick - ours.Fired)))
		far, near := from.length(), from.plus(step).length()
		inner, outer := w.Radius(tick-1), w.Radius(tick)
		if far <= inner || near >= far {
			return
		}
		if near < outer {
			s := emptySpan()
			w.include(&s, from.plus(step.times(max(0, (far-outer)/(far-near)))))
			w.include(&s, from.plus(step.times(min(1, (far-inner)/(far-near)))))
			w.overlap(s, func(bin int, share float64) {
				w.exposed[bin] = max(0, w.exposed[bin]-share*w.chance[bin])
			})
		}
	}
}
