package radar_test

import (
	"fmt"

	"tankd/bots"
	"tankd/bots/radar"
	"tankd/bots/sample"
	"tankd/internal/testkit/testduel"
)

// sightings counts how often a bot sees Crazy in ticks 20 to 99.
func sightings(run func(*bots.Tank)) (seen int) {
	testduel.Play(func(t *bots.Tank) {
		t.OnScannedRobot(func(e bots.ScannedRobot) {
			if e.Tick >= 20 && e.Tick < 100 {
				seen++
			}
		})
		run(t)
	}, sample.Crazy, 1)
	return seen
}

func ExampleSpin() {
	fmt.Println("seen at least once in 8 ticks:", sightings(radar.Spin) >= 80/8)
	// Output: seen at least once in 8 ticks: true
}

func ExampleLock() {
	run := func(t *bots.Tank) {
		t.OnScannedRobot(func(e bots.ScannedRobot) { radar.Lock(t, e) })
		for {
			if t.RadarTurnRemaining() == 0 {
				radar.Spin(t)
			}
			t.Execute()
		}
	}
	fmt.Println("seen in", sightings(run), "of 80 ticks")
	// Output: seen in 80 of 80 ticks
}

func ExampleTrack() {
	fmt.Println("seen in", sightings(radar.Track), "of 80 ticks")
	// Output: seen in 80 of 80 ticks
}

func ExampleWiper() {
	wiper := radar.Wiper{Centre: 90, Reach: 90, Step: 45} // the field as seen from the left wall
	heading := bots.Angle(90)
	for range 7 {
		turn, _ := wiper.Next(heading) // a bot would now call t.TurnRadarRight(turn)
		heading += turn
		fmt.Print(heading, " ")
	}
	// Output: 135 180 135 90 45 0 45
}

func ExampleWiper_Narrow() {
	wiper := radar.Wiper{Centre: 90, Reach: 90, Step: 45}
	heading := bots.Angle(90)
	wiper.Narrow(100, 15) // an enemy was last seen on 100, and is not seen again
	for range 9 {
		turn, _ := wiper.Next(heading)
		heading += turn
		fmt.Print(heading, " ")
	}
	// Output: 115 85 130 85 40 85 130 175 180
}
