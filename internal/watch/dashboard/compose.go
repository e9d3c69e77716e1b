package dashboard

import (
	"encoding/json"
	"math"

	"tankd/arena"
	"tankd/arena/rules"
	"tankd/hal"
	"tankd/internal/config"
	"tankd/internal/field"
	"tankd/internal/tank/perception"
	"tankd/internal/watch/telemetry"
)

// Scene is what a frame is made from. Only Config and Scale are needed, and without a Scale the page has no arena.
type Scene struct {
	Config *config.Config
	Scale  *field.Scale
	// View is the game's latest tick, in which the first tank is the one that State describes.
	View   *arena.View
	State  *telemetry.State
	Events []telemetry.Event
	// LidarStatus is empty for a tank without one, and Scan is its latest.
	LidarStatus string
	Scan        *perception.View
}

// Compose makes a frame, which keeps nothing of the scene. Its time is the state's.
func Compose(s Scene) Frame {
	var f Frame
	if s.Scale != nil {
		f.Stage = s.stage()
	}
	if s.View != nil {
		f.Game = gameOf(s.View)
	}
	if s.State != nil {
		state := *s.State
		state.Game = nil // Game says it all
		f.Time, f.State = state.Time, &state
		if s.Scale != nil {
			f.Bodies = []Body{s.body()}
		}
	}
	if s.LidarStatus != "" {
		f.Lidar = s.lidar()
	}
	for _, e := range s.Events {
		if text, err := json.Marshal(e); err == nil {
			f.Events = append(f.Events, text)
		}
	}
	return f
}

func (s Scene) stage() Stage {
	near := poseOf(s.Scale.InGame(hal.Pose{}))
	far := poseOf(s.Scale.InGame(hal.Pose{X: hal.Metres(s.Config.Floor.Width), Y: hal.Metres(s.Config.Floor.Height)}))
	return Stage{
		Width: number(s.Scale.Field.Width), Height: number(s.Scale.Field.Height),
		Floor: Box{near.X, near.Y, far.X, far.Y}, Mark: poseOf(s.Scale.Mark),
		Unit: number(s.Scale.Unit), Tick: number(s.Scale.Tick.Seconds()),
	}
}

func (s Scene) body() Body {
	place := func(p telemetry.Pose) Pose {
		return poseOf(s.Scale.InGame(hal.Pose{X: hal.Metres(p.X), Y: hal.Metres(p.Y), Heading: hal.Radians(p.Heading)}))
	}
	units := func(metres float64) number { return rounded(metres / float64(s.Scale.Unit)) }
	return Body{
		Planned: place(s.State.Plan), Measured: place(s.State.Pose), Uncertainty: units(float64(s.State.Uncertainty.Position)),
		Length: units(float64(s.Config.Tank.Length)), Width: units(float64(s.Config.Tank.Width)),
	}
}

func gameOf(v *arena.View) *Game {
	g := &Game{Round: v.Round, Tick: v.Tick, Tanks: make([]Tank, len(v.Tanks))}
	for i := range v.Tanks {
		t := &v.Tanks[i]
		g.Tanks[i] = Tank{
			Name: t.Name, Alive: t.Alive, Pose: poseOf(t.Pose), Speed: rounded(t.Velocity),
			Gun: degrees(t.GunHeading), Radar: degrees(t.RadarHeading), Sweep: degrees(t.RadarSweep),
			Energy: rounded(t.Energy), Score: rounded(t.Score), Firsts: t.Firsts, Shapes: shapesOf(t.Shapes),
		}
	}
	for _, b := range v.Bullets {
		g.Bullets = append(g.Bullets, Bullet{b.Owner, poseOf(arena.Pose{X: b.X, Y: b.Y, Heading: b.Heading}), rounded(b.Power)})
	}
	return g
}

func shapesOf(drawn []arena.Shape) (shapes []Shape) {
	for _, s := range drawn {
		shapes = append(shapes, Shape{s.Kind, rounded(s.X), rounded(s.Y), rounded(s.ToX), rounded(s.ToY), rounded(s.Radius), s.Colour})
	}
	return shapes
}

func poseOf(p arena.Pose) Pose { return Pose{rounded(p.X), rounded(p.Y), degrees(p.Heading)} }

func degrees(radians float64) number { return rounded(rules.Degrees(radians)) }

// rounded keeps frames short. No screen shows a hundredth of a unit.
func rounded(x float64) number { return number(math.Round(x*100) / 100) }
