package movement_test

import (
	"fmt"

	"tankd/bots"
	"tankd/bots/movement"
	"tankd/bots/radar"
	"tankd/bots/sample"
	"tankd/internal/testkit/testduel"
)

func ExampleGoTo() {
	var at bots.Point
	testduel.Play(func(t *bots.Tank) {
		for range 150 {
			movement.GoTo(t, bots.Point{X: 100, Y: 500})
			t.Execute()
		}
		at = t.Position()
	}, sample.SittingDuck, 1)
	fmt.Printf("%.0f\n", at)
	// Output: {100 500}
}

func ExampleOrbit() {
	run := func(t *bots.Tank) {
		orbit := movement.Orbit{Wall: movement.FollowThenBounce}
		radar.Track(t)
		t.OnScannedRobot(func(e bots.ScannedRobot) { orbit.Drive(t, e.Position, 0.05) })
	}
	_, walls := testduel.Play(run, sample.Walls, 10)
	fmt.Println("Walls misses with most shots:", testduel.HitShare(walls) < 0.5)
	// Output: Walls misses with most shots: true
}

func ExampleFlattener() {
	fmt.Printf("%.3f %.3f %.3f\n", movement.Flattener(500, 3), movement.Flattener(500, 1), movement.Flattener(250, 3))
	// Output: 0.041 0.098 0.082
}

func ExampleRaiko() {
	run := func(t *bots.Tank) {
		var legs movement.Raiko
		radar.Track(t)
		t.OnScannedRobot(func(e bots.ScannedRobot) { legs.Drive(t, e.Position) })
	}
	ours, _ := testduel.Play(run, sample.SittingDuck, 5)
	fmt.Println("keeps its distance:", ours.MeanDistance() > 350)
	// Output: keeps its distance: true
}

func ExampleOnShot() {
	powers := map[string]bool{}
	testduel.Play(func(t *bots.Tank) {
		radar.Track(t)
		movement.OnShot(t, func(s movement.Shot) { powers[fmt.Sprintf("%.1f", s.Power)] = true })
	}, sample.Walls, 1)
	fmt.Println(powers)
	// Output: map[2.0:true]
}

func ExampleSurfer() {
	run := func(t *bots.Tank) {
		radar.Track(t)
		legs := movement.NewSurfer(t)
		for {
			legs.Drive()
			t.Execute()
		}
	}
	_, enemy := testduel.Play(run, sample.TrackFire, 10)
	fmt.Println("dodges 99 shots in 100:", testduel.HitShare(enemy) < 0.01)
	// Output: dodges 99 shots in 100: true
}
