package movement

import (
	"cmp"
	"slices"

	"tankd/arena/rules"
	"tankd/bots"
	"tankd/bots/internal/situation"
	"tankd/bots/targeting"
)

// Surfer dodges by wave surfing. It follows a wave for each of the enemy's shots, and learns from the bullets that
// it finds where the enemy aims. In each tick it plays the rules forward for going either way round and for
// stopping, and does whichever the next two waves are least likely to hit.
type Surfer struct {
	t      *bots.Tank
	habits *habits

	enemy bots.ScannedRobot
	seen  bool
	trail situation.Trail
	past  [3]moment // the latest ticks, by tick modulo 3
	way   float64

	threats []*threat
	bullets []bots.Bullet // ours in flight, as they were fired
	stale   bool          // the threats' exposure needs working out again
}

// moment is our own tank in one tick.
type moment struct {
	self    bots.ScannedRobot
	trail   situation.Trail
	gun     bots.Angle
	gunHeat float64
}

// NewSurfer returns a surfer for this round, and adds the handlers that it needs. What it learns lasts for the battle.
func NewSurfer(t *bots.Tank) *Surfer {
	s := &Surfer{t: t, habits: bots.Memory[habits](t), way: 1}
	t.OnStatus(func(bots.Status) { s.remember() })
	t.OnScannedRobot(func(e bots.ScannedRobot) {
		if !s.seen || e.Tick > s.enemy.Tick { // the first of a tick is the nearest
			s.enemy, s.seen = e, true
		}
	})
	OnShot(t, s.addThreat)
	t.OnHitByBullet(func(e bots.HitByBullet) { s.learn(e.Name, e.Bullet) })
	t.OnBulletHitBullet(func(e bots.BulletHitBullet) {
		s.learn(e.Name, e.Other)
		s.forget(e.Bullet)
	})
	t.OnBulletHit(func(e bots.BulletHit) { s.forget(e.Bullet) })
	t.OnBulletMissed(func(e bots.BulletMissed) { s.forget(e.Bullet) })
	return s
}

func (s *Surfer) at(tick int) *moment { return &s.past[(tick+len(s.past))%len(s.past)] }

// remember notes this tick, and any shot of ours in the last one, which shows as heat whatever gun fired it.
func (s *Surfer) remember() {
	t := s.t
	self := bots.ScannedRobot{Tick: t.Tick(), Position: t.Position(), Heading: t.Heading(), Velocity: t.Velocity()}
	s.trail.Add(s.enemy.Position, self)
	*s.at(t.Tick()) = moment{self, s.trail, t.GunHeading(), t.GunHeat()}
	if last := s.at(t.Tick() - 1); t.Tick() > 0 && t.GunHeat() > last.gunHeat {
		power := 5 * (t.GunHeat() + rules.GunCooling - 1)
		s.bullets = append(s.bullets, bots.Bullet{Position: last.self.Position, Heading: last.gun, Power: power, Fired: last.self.Tick})
		s.stale = true
	}
}

func (s *Surfer) forget(ours bots.Bullet) {
	s.bullets = slices.DeleteFunc(s.bullets, func(b bots.Bullet) bool { return b.Fired == ours.Fired })
	s.stale = true
}

func (s *Surfer) addThreat(shot Shot) {
	// The gun had to turn before it fired, so it was aimed by the tick before.
	then, speed := s.at(shot.Fired-1), rules.BulletSpeed(shot.Power)
	wave := targeting.Wave{
		Origin: shot.From, Tick: shot.Fired - 1, Speed: speed,
		Direct: shot.From.HeadingTo(then.self.Position), Way: then.trail.Way,
	}
	w := newThreat(wave, shot, then.trail.Describe(s.t.Field(), shot.From, then.self, speed))
	s.habits.assess(w)
	s.threats, s.stale = append(s.threats, w), true
}

// learn takes in a bullet of the enemy's that has come to light, and whose wave is therefore spent.
func (s *Surfer) learn(name string, theirs bots.Bullet) {
	i := slices.IndexFunc(s.threats, func(w *threat) bool { return w.shot.Name == name && w.shot.Fired == theirs.Fired })
	if i < 0 {
		return
	}
	spent := s.threats[i]
	s.threats, s.stale = slices.Delete(s.threats, i, i+1), true
	s.habits.aims.Add(spent.situation, spent.Factor(theirs.Position), habitsLog)
	for _, w := range s.threats {
		s.habits.assess(w)
	}
}

// updateThreats drops the waves that have passed, and sorts the rest by when they arrive.
func (s *Surfer) updateThreats() {
	us, now := s.t.Position(), s.t.Tick()
	if s.stale {
		for _, w := range s.threats {
			w.exposed = w.chance
			for _, ours := range s.bullets {
				w.shade(ours)
			}
		}
	}
	s.stale = false
	s.threats = slices.DeleteFunc(s.threats, func(w *threat) bool { return w.lead(us, now) < -halfDiagonal })
	slices.SortFunc(s.threats, func(a, b *threat) int { return cmp.Compare(a.lead(us, now)/a.Speed, b.lead(us, now)/b.Speed) })
}
