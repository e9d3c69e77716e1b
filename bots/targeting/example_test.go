package targeting_test

import (
	"fmt"

	"tankd/bots"
	"tankd/bots/radar"
	"tankd/bots/sample"
	"tankd/bots/targeting"
	"tankd/internal/testkit/testduel"
)

// crossing is a target 400 to the north, going east at full speed.
var crossing = targeting.Scene{
	Field: bots.Field{Width: 800, Height: 600}, From: bots.Point{X: 400, Y: 100}, Power: 2,
	Target: bots.ScannedRobot{Position: bots.Point{X: 400, Y: 500}, Heading: 90, Velocity: 8},
}

// hitShare is how a gun does from a standing tank, through ten rounds.
func hitShare(gun targeting.Gun, enemy bots.Bot) float64 {
	ours, _ := testduel.Play(func(t *bots.Tank) {
		radar.Track(t)
		t.OnScannedRobot(func(e bots.ScannedRobot) { targeting.Shoot(t, gun, e, 1) })
	}, enemy, 10)
	return testduel.HitShare(ours)
}

// shuttle drives to and fro, and never fires.
var shuttle = bots.Bot{Name: "shuttle", RunSimple: func(t *bots.SimpleTank) {
	for {
		t.Ahead(120)
		t.Back(120)
	}
}}

func ExampleShoot() {
	run := func(t *bots.Tank) {
		gun := bots.Memory[targeting.Neighbours](t)
		radar.Track(t)
		t.OnScannedRobot(func(e bots.ScannedRobot) { targeting.Shoot(t, gun, e, 2) })
	}
	ours, _ := testduel.Play(run, sample.SittingDuck, 3)
	fmt.Println("won", ours.Firsts, "of 3")
	// Output: won 3 of 3
}

func ExampleHeadOn() {
	fmt.Printf("%.1f\n", targeting.HeadOn{}.Aim(crossing))
	// Output: 0.0
}

func ExampleLinear() {
	fmt.Printf("%.1f\n", targeting.Linear{}.Aim(crossing))
	// Output: 34.8
}

func ExampleIterativeLinear() {
	fmt.Printf("%.1f\n", targeting.IterativeLinear{}.Aim(crossing))
	// Output: 35.0
}

func ExampleCircular() {
	fmt.Println("beats linear aim against SpinBot:",
		hitShare(&targeting.Circular{}, sample.SpinBot) > 2*hitShare(targeting.Linear{}, sample.SpinBot))
	// Output: beats linear aim against SpinBot: true
}

func ExamplePatternMatcher() {
	fmt.Println("hits a shuttle three times in four:", hitShare(&targeting.PatternMatcher{}, shuttle) > 0.75)
	// Output: hits a shuttle three times in four: true
}

func ExampleGuessFactor() {
	fmt.Println("learns to lead Walls:",
		hitShare(&targeting.GuessFactor{}, sample.Walls) > 2*hitShare(targeting.HeadOn{}, sample.Walls))
	// Output: learns to lead Walls: true
}

func ExampleNeighbours() {
	fmt.Println("hits a shuttle more often than not:", hitShare(&targeting.Neighbours{}, shuttle) > 0.5)
	// Output: hits a shuttle more often than not: true
}

func ExampleVirtualGuns() {
	guns := &targeting.VirtualGuns{Guns: []targeting.Gun{targeting.HeadOn{}, targeting.Linear{}, &targeting.Circular{}}}
	hitShare(guns, sample.SpinBot)
	fmt.Printf("%T\n", guns.Guns[guns.Best()])
	// Output: *targeting.Circular
}

func ExampleWave() {
	wave := targeting.Wave{Origin: bots.Point{X: 400, Y: 100}, Speed: 14, Direct: 0, Way: 1}
	fmt.Printf("%.1f %.2f\n", wave.Heading(1), wave.Factor(bots.Point{X: 300, Y: 500}))
	// Output: 34.8 -0.40
}

func ExampleWaves() {
	var waves targeting.Waves[string]
	scene := crossing
	for tick := range 40 {
		scene.Target.Tick, scene.Target.Position.X = tick, 400+8*float64(tick)
		waves.Watch(scene, func(w targeting.Wave, note string, at bots.Point) {
			fmt.Printf("%s arrived at guess factor %.1f\n", note, w.Factor(at))
		})
		if tick == 0 {
			waves.Launch(scene, "the first")
		}
	}
	// Output: the first arrived at guess factor 1.0
}
