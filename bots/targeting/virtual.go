package targeting

import "tankd/bots"

// VirtualGuns notes where each of several guns would have fired, and aims with the one that would lately have hit most.
type VirtualGuns struct {
	// Guns must not change once in use. The first is used until another does better, and with none the aim is head-on.
	Guns []Gun

	waves Waves[trial]
	rates []float64
}

// trial is one gun's imaginary shot.
type trial struct {
	gun int
	aim bots.Angle
}

// Watch implements [Gun].
func (v *VirtualGuns) Watch(s Scene) {
	const memory = 300 // trials, or about 100 real shots
	for _, gun := range v.Guns {
		gun.Watch(s)
	}
	v.waves.Watch(s, func(w Wave, t trial, at bots.Point) {
		hit := 0.0
		if (w.Origin.HeadingTo(at) - t.aim).Relative().Abs() <= halfWidth(w.Origin.DistanceTo(at)) {
			hit = 1
		}
		v.rates[t.gun] += (hit - v.rates[t.gun]) / memory
	})
}

// Aim implements [Gun]. Each call is also a trial of every gun.
func (v *VirtualGuns) Aim(s Scene) (aim bots.Angle) {
	if len(v.Guns) == 0 {
		return s.direct()
	}
	if v.rates == nil {
		v.rates = make([]float64, len(v.Guns))
	}
	best := v.Best()
	for i, gun := range v.Guns {
		t := trial{i, gun.Aim(s)}
		v.waves.Launch(s, t)
		if i == best {
			aim = t.aim
		}
	}
	return aim
}

// Best returns the index of the gun in use.
func (v *VirtualGuns) Best() (best int) {
	for i, rate := range v.rates {
		if rate > v.rates[best] {
			best = i
		}
	}
	return best
}
