package movement

import (
	"math"
	"slices"

	"tankd/arena/rules"
	"tankd/bots"
	"tankd/bots/internal/overlay"
)

const (
	laterWeight = 0.5  // the second wave counts for less, because the course can still change before it
	leastRisk   = 0.02 // the risk where no bullet has been found, so that distance always counts for something
	crashRisk   = 0.05 // a wall costs energy, and leaves the tank standing
	lookAhead   = 20   // ticks, when there is no wave to look ahead to
)

// Drive gives this tick's orders. Call it once in every tick, from the main loop. It sets the speed limit.
func (s *Surfer) Drive() {
	if !s.seen {
		return
	}
	s.updateWaves()
	now := predictionFrom(s.t)
	var best course
	if len(s.waves) == 0 {
		best = s.retreat(now)
	} else {
		best, _ = s.surf(now, s.way, s.waves[:min(len(s.waves), 2)], math.Inf(1))
	}
	s.way = best.way
	best.order(s.t)
	if s.t.Watched() {
		s.draw(now, &best)
	}
}

// draw shows each wave with a dot where its bullet most likely is, and where the course will meet the first.
func (s *Surfer) draw(now prediction, c *course) {
	for _, w := range s.waves {
		radius, likeliest := w.Radius(now.tick-1), slices.Index(w.chance[:], slices.Max(w.chance[:]))
		s.t.DrawCircle(w.Origin, radius, overlay.Theirs)
		s.t.DrawPoint(w.Origin.Project(w.Heading(factorOf(likeliest)), radius), overlay.Theirs)
	}
	if len(s.waves) > 0 {
		now, _ = s.ride(now, c, s.waves[0])
	} else {
		for range lookAhead {
			now.step(c)
		}
	}
	overlay.Destination(&s.t.SimpleTank, now.at)
}

// options are to go on, to stop and to reverse. The first wins a tie.
func (s *Surfer) options(centre bots.Point, way float64) [3]course {
	field := s.t.Field()
	return [...]course{
		{field, centre, way, rules.MaxVelocity},
		{field, centre, way, 0},
		{field, centre, -way, rules.MaxVelocity},
	}
}

// surf returns the safest course through the first wave, counting the best that can then be done about the rest.
// It drops a course once its danger reaches the bound. If it drops them all, the danger is infinite.
func (s *Surfer) surf(from prediction, way float64, waves []*enemyWave, bound float64) (best course, least float64) {
	options := s.options(waves[0].Origin, way)
	best, least = options[0], math.Inf(1)
	for _, c := range options {
		p, danger := s.ride(from, &c, waves[0])
		if len(waves) > 1 && danger < bound {
			_, later := s.surf(p, c.way, waves[1:], (bound-danger)/laterWeight)
			danger += later * laterWeight
		}
		if danger < bound {
			best, least, bound = c, danger, danger
		}
	}
	return best, least
}

// ride follows a course until a wave has passed. It returns the danger, and the tank as the wave first touches it.
func (s *Surfer) ride(p prediction, c *course, w *enemyWave) (touched prediction, danger float64) {
	start, hit := p, emptySpan()
	touched = p
	for {
		lead := w.lead(p.at, p.tick)
		if lead < -halfDiagonal {
			break
		}
		if lead > 0 {
			touched = p
		}
		if lead < w.Speed+halfDiagonal {
			w.cover(&hit, p.at, p.tick)
		}
		p.step(c)
	}
	crashes := float64(p.crashes - start.crashes)
	danger = (w.risk(hit) + leastRisk + crashRisk*crashes) * rules.BulletDamage(w.shot.Power)
	// Ending nearer to the enemy makes every later shot harder to dodge.
	closing := start.at.DistanceTo(s.enemy.Position) / max(p.at.DistanceTo(s.enemy.Position), 1)
	return touched, danger * closing
}

// retreat is for when no shot is in the air: it keeps moving, whichever way round keeps the enemy farther off.
func (s *Surfer) retreat(now prediction) (best course) {
	// Reversing leaves the tank standing for a moment, so it must be better by this factor.
	const reversalPenalty = 1.1
	most := -1.0
	for _, c := range s.options(s.enemy.Position, s.way) {
		if c.limit == 0 {
			continue
		}
		p, room := now, 0.0
		for range lookAhead {
			p.step(&c)
			room += p.at.DistanceTo(s.enemy.Position)
		}
		if room > most*reversalPenalty {
			best, most = c, room
		}
	}
	return best
}
