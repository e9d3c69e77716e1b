package movement

import (
	"math"
	"slices"

	"tankd/arena/rules"
	"tankd/bots"
	"tankd/bots/internal/ink"
)

const (
	laterWeight = 0.5  // of the second wave, about which there is still time to think again
	leastRisk   = 0.02 // of a bullet where none has been found, so that distance always counts for something
	crashRisk   = 0.05 // a wall costs energy, and leaves the tank standing
	lookAhead   = 20   // ticks, when there is no wave to look ahead to
)

// Drive gives this tick's orders. Call it once in every tick, from the main loop. It sets the speed limit.
func (s *Surfer) Drive() {
	if !s.seen {
		return
	}
	s.updateThreats()
	now := ghostOf(s.t)
	var best course
	if len(s.threats) == 0 {
		best = s.retreat(now)
	} else {
		best, _ = s.surf(now, s.way, s.threats[:min(len(s.threats), 2)], math.Inf(1))
	}
	s.way = best.way
	best.order(s.t)
	if s.t.Watched() {
		s.draw(now, &best)
	}
}

// draw shows each wave with a dot where its bullet most likely is, and where the course will meet the first.
func (s *Surfer) draw(now ghost, c *course) {
	for _, w := range s.threats {
		radius, likeliest := w.Radius(now.tick-1), slices.Index(w.chance[:], slices.Max(w.chance[:]))
		s.t.DrawCircle(w.Origin, radius, ink.Theirs)
		s.t.DrawPoint(w.Origin.Project(w.Heading(factorOf(likeliest)), radius), ink.Theirs)
	}
	if len(s.threats) > 0 {
		now, _ = s.ride(now, c, s.threats[0])
	} else {
		for range lookAhead {
			now.step(c)
		}
	}
	ink.Destination(&s.t.SimpleTank, now.at)
}

// options are to go on, to stop and to reverse. The first wins a tie.
func (s *Surfer) options(centre bots.Point, way float64) [3]course {
	field := s.t.Field()
	return [...]course{{field, centre, way, rules.MaxVelocity}, {field, centre, way, 0}, {field, centre, -way, rules.MaxVelocity}}
}

// surf returns the safest course through the first wave, counting the best that can then be done about the rest.
// It gives a course up once its danger reaches a bound, and if that leaves none the danger is infinite.
func (s *Surfer) surf(from ghost, way float64, waves []*threat, bound float64) (best course, least float64) {
	options := s.options(waves[0].Origin, way)
	best, least = options[0], math.Inf(1)
	for _, c := range options {
		g, danger := s.ride(from, &c, waves[0])
		if len(waves) > 1 && danger < bound {
			_, later := s.surf(g, c.way, waves[1:], (bound-danger)/laterWeight)
			danger += later * laterWeight
		}
		if danger < bound {
			best, least, bound = c, danger, danger
		}
	}
	return best, least
}

// ride follows a course until a wave has passed. It returns the danger, and the tank as the wave first touches it.
func (s *Surfer) ride(g ghost, c *course, w *threat) (touched ghost, danger float64) {
	start, hit := g, emptySpan()
	for touched = g; ; g.step(c) {
		lead := w.lead(g.at, g.tick)
		if lead < -halfDiagonal {
			break
		}
		if lead > 0 {
			touched = g
		}
		if lead < w.Speed+halfDiagonal {
			w.cover(&hit, g.at, g.tick)
		}
	}
	danger = (w.risk(hit) + leastRisk + crashRisk*float64(g.crashes-start.crashes)) * rules.BulletDamage(w.shot.Power)
	// Ending nearer to the enemy makes every later shot harder to dodge.
	closing := start.at.DistanceTo(s.enemy.Position) / max(g.at.DistanceTo(s.enemy.Position), 1)
	return touched, danger * closing
}

// retreat is for when no shot is in the air: it keeps moving, whichever way round keeps the enemy farther off.
func (s *Surfer) retreat(now ghost) (best course) {
	const reluctance = 1.1 // to reverse, which leaves the tank standing for a moment
	most := -1.0
	for _, c := range s.options(s.enemy.Position, s.way) {
		if c.limit == 0 {
			continue
		}
		g, room := now, 0.0
		for range lookAhead {
			g.step(&c)
			room += g.at.DistanceTo(s.enemy.Position)
		}
		if room > most*reluctance {
			best, most = c, room
		}
	}
	return best
}
