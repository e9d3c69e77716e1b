package perception

import (
	"cmp"
	"context"
	"errors"
	"time"

	"tankd/hal"
	"tankd/internal/config"
	"tankd/internal/tank/plane"
)

// Setup describes the tank that carries the lidar.
type Setup struct {
	// Mount is the lidar's pose from the middle of the tank, whose body is Length by Width.
	Mount         hal.Pose
	Length, Width hal.Metres
	// TurnDoubt is the share of a turn by which dead reckoning may be out.
	TurnDoubt float64
	// Encoders says that dead reckoning tells how far the tracks have really run, to within TravelError.
	Encoders    bool
	TravelError hal.Metres
}

// Configured is the setup of a tank with a gyro.
func Configured(c config.Config) Setup {
	return Setup{
		Mount:  hal.Pose{X: hal.Metres(c.Lidar.Ahead), Y: hal.Metres(c.Lidar.Left), Heading: hal.Radians(c.Lidar.Facing)},
		Length: hal.Metres(cmp.Or(c.Lidar.BodyLength, c.Tank.Length)), Width: hal.Metres(cmp.Or(c.Lidar.BodyWidth, c.Tank.Width)),
		TurnDoubt: 0.03, // as far out as a gyro's scale may be
	}
}

// Gather takes a second and a half of scans from a tank at rest, as points in its own frame. It calls pause between looks.
// A scan that was begun before the call is passed over, since the tank may have been moving.
func (s *Setup) Gather(ctx context.Context, tank hal.Tank, pause func()) (scans [][]plane.Point, _ error) {
	const wanted, patience = 15, 5 * time.Second
	var last time.Duration
	for began := tank.Clock.Now(); len(scans) < wanted; {
		pause()
		scan, err := tank.Lidar.Scan()
		if len(scan.Beams) > 0 && scan.At != last && scan.Beams[0].At >= began {
			scans, last = append(scans, s.unsmear(scan, &trail{count: 1}).Points), scan.At
		}
		if ctx.Err() != nil || tank.Clock.Now()-began > patience {
			return nil, cmp.Or(context.Cause(ctx), err, errors.New("the lidar's scans have stopped"))
		}
	}
	return scans, nil
}
