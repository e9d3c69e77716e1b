package bots_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"tankd/arena"
	"tankd/bots"
	"tankd/bots/sample"
)

var Hunter = bots.Bot{Name: "hunter", About: "circles its enemy and fires head-on", Run: hunt}

func hunt(t *bots.Tank) {
	way := 1.0
	t.OnScannedRobot(func(e bots.ScannedRobot) {
		enemy := t.Heading() + e.Bearing
		t.SetTurnRadarRight(2 * (enemy - t.RadarHeading()).Relative())
		t.SetTurnGunRight((enemy - t.GunHeading()).Relative())
		t.SetTurnRight((e.Bearing + 90).Relative())
		t.SetAhead(100 * way)
		if t.GunTurnRemaining().Abs() < 5 {
			t.SetFire(2)
		}
	})
	t.OnHitWall(func(bots.HitWall) { way = -way })

	t.SetAdjustGunForRobotTurn(true)
	t.SetAdjustRadarForGunTurn(true)
	for {
		t.TurnRadarRight(360)
	}
}

func Example() {
	result, err := arena.Battle{
		Entrants: []arena.Entrant{{Name: "hunter", Seat: Hunter.Seat()}, {Name: "fire", Seat: sample.Fire.Seat()}},
		Rounds:   20,
	}.Run(context.Background())
	fmt.Println(result.Standings[0].Firsts > 15, err)
	// Output: true <nil>
}

func TestTheManualShowsThisBot(t *testing.T) {
	var texts []string
	for _, path := range []string{"example_test.go", "../docs/writing-a-bot.md"} {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, strings.ReplaceAll(string(data), "\r", ""))
	}
	_, bot, _ := strings.Cut(texts[0], "var Hunter")
	bot, _, _ = strings.Cut(bot, "\nfunc Example")
	if !strings.Contains(texts[1], bot) {
		t.Error("the bot in docs/writing-a-bot.md differs from Hunter")
	}
}
