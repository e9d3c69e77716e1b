package daemon

import (
	"cmp"

	"tankd/arena"
	"tankd/arena/rules"
	"tankd/internal/seat"
	"tankd/internal/watch/telemetry"
)

func degrees(radians float64) telemetry.Number { return telemetry.Number(rules.Degrees(radians)) }

// publish sends an event that belongs to no bot.
func (d *Daemon) publish(what telemetry.Happening) {
	d.send(telemetry.Event{Time: d.now(), What: what})
}

// send tells everyone who follows the tank.
func (d *Daemon) send(event telemetry.Event) {
	d.telemetry.Event(event)
	d.page.tell(event)
	d.recordEvent(event)
}

func (d *Daemon) now() telemetry.Number {
	return telemetry.Number(d.Rig.Latest().Readings.Now.Seconds())
}

// warn tells both the terminal and MQTT.
func (d *Daemon) warn(text string) {
	d.publish(telemetry.Notice{Text: text})
	d.Console.Sayf("Note: %s.", text)
}

// publishTick sends what happened to the tank's own bot.
func (m *match) publishTick(view *arena.View) {
	ours := &view.Tanks[0]
	for _, line := range ours.Log {
		m.Console.Sayf("%s: %s", ours.Name, line)
	}
	event := telemetry.Event{Time: m.now(), Round: view.Round, Tick: view.Tick, Bot: ours.Name}
	send := func(what telemetry.Happening) {
		if event.What = what; what != nil {
			m.send(event)
		}
	}
	if ours.Fired != 0 {
		send(telemetry.Shot{Power: telemetry.Number(ours.Fired), Heading: degrees(m.aim)})
	}
	m.aim = ours.GunHeading
	for i := range ours.Events {
		send(happening(ours, &ours.Events[i]))
	}
	for _, line := range ours.Log {
		send(telemetry.Log{Text: line})
	}
}

// happening is an event as telemetry has it, or nil for a kind that it leaves out.
func happening(ours *arena.TankView, e *arena.Event) telemetry.Happening {
	type number = telemetry.Number
	switch e.Kind {
	case seat.ScannedRobot:
		return telemetry.Scan{
			Target: e.Name, Distance: number(e.Distance), Bearing: degrees(e.Bearing), Heading: degrees(e.Heading),
			Speed: number(e.Velocity), Energy: number(e.Energy),
		}
	case seat.BulletHit:
		return telemetry.Hit{Shooter: ours.Name, Target: e.Name, Power: number(e.Mine.Power), Energy: number(e.Energy)}
	case seat.HitByBullet:
		return telemetry.Hit{Shooter: e.Name, Target: ours.Name, Power: number(e.Theirs.Power), Energy: number(ours.Energy)}
	case seat.HitWall:
		return telemetry.Wall{Bearing: degrees(e.Bearing)}
	case seat.HitRobot:
		return telemetry.Ram{Other: e.Name, Bearing: degrees(e.Bearing), AtFault: e.MyFault}
	default:
		return nil
	}
}

func (m *match) onRound(round int, _ arena.Result) {
	var result telemetry.RoundResult
	for _, tank := range m.view.Tanks {
		if tank.Alive {
			result.Winner = tank.Name
		}
		result.Scores = append(result.Scores, telemetry.Score{Bot: tank.Name, Score: telemetry.Number(tank.Score)})
	}
	m.send(telemetry.Event{Time: m.now(), Round: round, Tick: m.view.Tick, What: result})
	m.Console.Sayf("Round %d: %s wins at tick %d.", round, cmp.Or(result.Winner, "nobody"), m.view.Tick)
}
