package trace

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"tankd/arena"
	"tankd/bots"
)

const header = "tick,tank,x,y,heading,velocity,gun_heading,radar_heading,gun_heat,energy," +
	"distance_remaining,turn_remaining,events\n"

// Play writes the scenario's trace as CSV.
func (s Scenario) Play(ctx context.Context, w io.Writer) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	// The bots write to memory. One that waited for a slow reader would be taken to be stuck.
	rows := bytes.NewBufferString(header)
	battle := s.battle(rows)
	battle.OnTick = func(*arena.View) {
		if _, err := rows.WriteTo(w); err != nil {
			fail(err)
		}
	}
	if _, err := battle.Run(ctx); err != nil {
		return err
	}
	return context.Cause(ctx)
}

func (s Scenario) battle(rows *bytes.Buffer) arena.Battle {
	battle := arena.Battle{Field: s.field, Rounds: 1, Ticks: s.ticks}
	for _, tank := range s.tanks {
		bot := bots.Bot{Name: "script", Run: func(t *bots.Tank) { tank.play(t, s.ticks, rows) }}
		battle.Entrants = append(battle.Entrants, arena.Entrant{Name: tank.name, Seat: bot.Seat(), Start: &tank.start})
	}
	return battle
}

// play is an ordinary advanced bot, so a trace tests the bot API along with the arena.
func (s script) play(t *bots.Tank, ticks int, rows *bytes.Buffer) {
	var events []string
	listen(t, func(event string) { events = append(events, event) })
	entries := s.entries
	for t.Tick() < ticks {
		state := numbers(",",
			t.Position().X, t.Position().Y, float64(t.Heading()), t.Velocity(),
			float64(t.GunHeading()), float64(t.RadarHeading()), t.GunHeat(), t.Energy(),
			t.DistanceRemaining(), float64(t.TurnRemaining()),
		)
		fmt.Fprintf(rows, "%d,%s,%s,%s\n", t.Tick(), s.name, state, strings.Join(events, "|"))
		events = events[:0]
		if len(entries) > 0 && *entries[0].Tick == t.Tick() {
			entries[0].apply(t)
			entries = entries[1:]
		}
		t.Execute()
	}
}

func (e entry) apply(t *bots.Tank) {
	give(t.SetAdjustGunForRobotTurn, e.AdjustGunForRobot)
	give(t.SetAdjustRadarForGunTurn, e.AdjustRadarForGun)
	give(t.SetAdjustRadarForRobotTurn, e.AdjustRadarForRobot)
	give(t.SetMaxVelocity, e.MaxVelocity)
	give(t.SetMaxTurnRate, e.MaxTurnRate)
	give(t.SetAhead, e.Ahead)
	give(t.SetTurnRight, e.TurnRight)
	give(t.SetTurnGunRight, e.TurnGunRight)
	give(t.SetTurnRadarRight, e.TurnRadarRight)
	give(func(power float64) { t.SetFire(power) }, e.Fire)
}

func give[T any](command func(T), value *T) {
	if value != nil {
		command(*value)
	}
}

func listen(t *bots.Tank, note func(string)) {
	noteWith := func(name string, values ...float64) { note(name + "(" + numbers(";", values...) + ")") }
	t.OnScannedRobot(func(e bots.ScannedRobot) {
		noteWith("ScannedRobot", float64(e.Bearing), e.Distance, float64(e.Heading), e.Velocity, e.Energy)
	})
	t.OnHitWall(func(e bots.HitWall) { noteWith("HitWall", float64(e.Bearing)) })
	t.OnHitByBullet(func(e bots.HitByBullet) { noteWith("HitByBullet", float64(e.Bearing), e.Bullet.Power) })
	t.OnHitRobot(func(e bots.HitRobot) { note(fmt.Sprintf("HitRobot(%s;%t)", number(float64(e.Bearing)), e.MyFault)) })
	t.OnBulletHit(func(e bots.BulletHit) { noteWith("BulletHit", e.Energy) })
	t.OnBulletMissed(func(bots.BulletMissed) { note("BulletMissed") })
	t.OnBulletHitBullet(func(bots.BulletHitBullet) { note("BulletHitBullet") })
	t.OnRobotDeath(func(bots.RobotDeath) { note("RobotDeath") })
	t.OnDeath(func() { note("Death") })
	t.OnWin(func() { note("Win") })
}

func numbers(separator string, values ...float64) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = number(v)
	}
	return strings.Join(texts, separator)
}

func number(v float64) string {
	text := strconv.FormatFloat(v, 'f', 6, 64)
	if text == "-0.000000" {
		return text[1:]
	}
	return text
}
