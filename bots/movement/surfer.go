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
	t          *bots.Tank
	aimHistory *aimHistory

	enemy bots.ScannedRobot
	seen  bool
	trail situation.Trail
	past  [3]snapshot // the latest ticks, by tick modulo 3
	way   float64

	waves   []*enemyWave
	bullets []bots.Bullet // ours in flight, as they were fired
	stale   bool          // the waves' exposure needs working out again
}

// snapshot is our own tank in one tick.
type snapshot struct {
	self    bots.ScannedRobot
	trail   situation.Trail
	gun     bots.Angle
	gunHeat float64
}

// NewSurfer returns a surfer for this round, and adds the handlers that it needs. What it learns lasts for the battle.
func NewSurfer(t *bots.Tank) *Surfer {
	s := &Surfer{t: t, aimHistory: bots.Memory[aimHistory](t), way: 1}
	t.OnStatus(func(bots.Status) { s.remember() })
	t.OnScannedRobot(func(e bots.ScannedRobot) {
		if !s.seen || e.Tick > s.enemy.Tick { // the first of a tick is the nearest
			s.enemy, s.seen = e, true
		}
	})
	OnShot(t, s.addWave)
	t.OnHitByBullet(func(e bots.HitByBullet) { s.learn(e.Name, e.Bullet) })
	t.OnBulletHitBullet(func(e bots.BulletHitBullet) {
		s.learn(e.Name, e.Other)
		s.forget(e.Bullet)
	})
	t.OnBulletHit(func(e bots.BulletHit) { s.forget(e.Bullet) })
	t.OnBulletMissed(func(e bots.BulletMissed) { s.forget(e.Bullet) })
	return s
}

func (s *Surfer) at(tick int) *snapshot { return &s.past[(tick+len(s.past))%len(s.past)] }

// remember records this tick, and any shot of ours in the last one. A shot shows as a rise in the gun's heat.
func (s *Surfer) remember() {
	t := s.t
	self := bots.ScannedRobot{Tick: t.Tick(), Position: t.Position(), Heading: t.Heading(), Velocity: t.Velocity()}
	s.trail.Add(s.enemy.Position, self)
	*s.at(t.Tick()) = snapshot{self, s.trail, t.GunHeading(), t.GunHeat()}
	last := s.at(t.Tick() - 1)
	fired := t.Tick() > 0 && t.GunHeat() > last.gunHeat
	if fired {
		power := 5 * (t.GunHeat() + rules.GunCooling - 1) // the inverse of rules.GunHeat, after one tick of cooling
		s.bullets = append(s.bullets, bots.Bullet{
			Position: last.self.Position, Heading: last.gun, Power: power, Fired: last.self.Tick,
		})
		s.stale = true
	}
}

func (s *Surfer) forget(ours bots.Bullet) {
	s.bullets = slices.DeleteFunc(s.bullets, func(b bots.Bullet) bool { return b.Fired == ours.Fired })
	s.stale = true
}

func (s *Surfer) addWave(shot Shot) {
	// The gun had to turn before it fired, so it was aimed by the tick before.
	then, speed := s.at(shot.Fired-1), rules.BulletSpeed(shot.Power)
	wave := targeting.Wave{
		Origin: shot.From, Tick: shot.Fired - 1, Speed: speed,
		Direct: shot.From.HeadingTo(then.self.Position), Way: then.trail.Way,
	}
	w := newEnemyWave(wave, shot, then.trail.Describe(s.t.Field(), shot.From, then.self, speed))
	s.aimHistory.assess(w)
	s.waves = append(s.waves, w)
	s.stale = true
}

// learn records where the enemy aimed a bullet that has hit something, and drops that bullet's wave.
func (s *Surfer) learn(name string, theirs bots.Bullet) {
	i := slices.IndexFunc(s.waves, func(w *enemyWave) bool {
		return w.shot.Name == name && w.shot.Fired == theirs.Fired
	})
	if i < 0 {
		return
	}
	spent := s.waves[i]
	s.waves = slices.Delete(s.waves, i, i+1)
	s.stale = true
	s.aimHistory.aims.Add(spent.situation, spent.Factor(theirs.Position), aimsKept)
	for _, w := range s.waves {
		s.aimHistory.assess(w)
	}
}

// updateWaves drops the waves that have passed, and sorts the rest by when they arrive.
func (s *Surfer) updateWaves() {
	us, now := s.t.Position(), s.t.Tick()
	if s.stale {
		for _, w := range s.waves {
			w.exposed = w.chance
			for _, ours := range s.bullets {
				w.shade(ours)
			}
		}
	}
	s.stale = false
	s.waves = slices.DeleteFunc(s.waves, func(w *enemyWave) bool { return w.lead(us, now) < -halfDiagonal })
	ticksAway := func(w *enemyWave) float64 { return w.lead(us, now) / w.Speed }
	slices.SortFunc(s.waves, func(a, b *enemyWave) int { return cmp.Compare(ticksAway(a), ticksAway(b)) })
}
