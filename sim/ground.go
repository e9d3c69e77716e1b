package sim

import (
	"math"

	"tankd/hal"
)

// usualGrip is the friction of rubber tracks on wood, the floor on which a chassis has its Scrub.
const usualGrip = 0.6

// Ground is what the tracks run on. The zero value is level wood. Its height changes along X alone.
type Ground struct {
	// Grip is the coefficient of friction under the tracks: about 0.25 on tile and 0.9 on carpet. 0 means wood's 0.6.
	Grip float64
	// Slope makes the whole floor rise toward +X.
	Slope  hal.Radians
	Strips []Strip
}

// Strip is a band across the floor: a threshold, a rug or a ramp.
type Strip struct {
	From, To hal.Metres
	// Thickness is the step at each edge.
	Thickness hal.Metres
	// Incline makes the strip rise toward +X. The floor beyond it stays at the height reached.
	Incline hal.Radians
	// Drag is how much harder the tank is to roll here, as a share of its weight.
	Drag float64
}

// Lay replaces the ground.
func (t *Tank) Lay(ground Ground) {
	if ground.Grip == 0 {
		ground.Grip = usualGrip
	}
	t.ground = ground
}

// footing is the ground under a tank at one pose.
type footing struct {
	// pitch is the sine of how far the nose is raised, and roll of how far the left side is.
	pitch, roll float64
	// climb is the height that the tank gains for each metre ahead. At an edge that is far more than its pitch.
	climb float64
	drag  float64
}

// footing stands the tank on the two ends of its tracks.
func (g *Ground) footing(chassis *Chassis, at hal.Pose) footing {
	if g.Slope == 0 && len(g.Strips) == 0 {
		return footing{}
	}
	sin, cos := math.Sincos(float64(at.Heading))
	reach := chassis.contactLength() / 2
	wheelRadius := float64(chassis.Sprocket) / 2
	front := g.at(float64(at.X)+reach*cos, wheelRadius)
	back := g.at(float64(at.X)-reach*cos, wheelRadius)
	left := g.at(float64(at.X)-float64(chassis.Spacing)/2*sin, wheelRadius)
	right := g.at(float64(at.X)+float64(chassis.Spacing)/2*sin, wheelRadius)
	return footing{
		pitch: (front.height - back.height) / (2 * reach),
		roll:  (left.height - right.height) / float64(chassis.Spacing),
		climb: (front.gradient + back.gradient) / 2 * cos,
		drag:  (front.drag + back.drag) / 2,
	}
}

// groundPoint is the ground as a wheel feels it at one place.
type groundPoint struct{ height, gradient, drag float64 }

func (g *Ground) at(x, wheelRadius float64) groundPoint {
	gradient := math.Sin(float64(g.Slope))
	point := groundPoint{height: gradient * x, gradient: gradient}
	for _, strip := range g.Strips {
		from, to, thickness := float64(strip.From), float64(strip.To), float64(strip.Thickness)
		point.rise(x, from, to, (to-from)*math.Sin(float64(strip.Incline)))
		// A wheel meets a step this far before its axle is over it.
		approach := math.Sqrt(2 * wheelRadius * thickness)
		point.rise(x, from-approach, from, thickness)
		point.rise(x, to, to+approach, -thickness)
		if x >= from && x <= to {
			point.drag += strip.Drag
		}
	}
	return point
}

// rise adds a straight incline that gains a height between two places.
func (p *groundPoint) rise(x, from, to, height float64) {
	switch {
	case height == 0 || x < from:
	case x >= to:
		p.height += height
	default:
		gradient := height / (to - from)
		p.height += gradient * (x - from)
		p.gradient += gradient
	}
}
