package bots_test

import (
	"strings"
	"testing"

	"tankd/arena"
	"tankd/bots"
	"tankd/internal/testkit/testscene"
)

func TestOnPaintDrawsThroughABlockingCommand(t *testing.T) {
	film := testscene.Play(t, 20, testscene.Duck(50, 50), testscene.At(testscene.Simple(func(t *bots.SimpleTank) {
		t.OnPaint(func() { t.DrawPoint(t.Position(), 0) })
		t.Ahead(300)
	}), 400, 100, 0))
	for tick, tank := range film.Track(1)[:20] {
		if len(tank.Shapes) != 1 || tank.Shapes[0].Y != tank.Pose.Y {
			t.Fatalf("at tick %d and y=%g it drew %v", tick, tank.Pose.Y, tank.Shapes)
		}
	}
}

func TestOnPaintMustNotBlock(t *testing.T) {
	blocker := testscene.Simple(func(t *bots.SimpleTank) { t.OnPaint(t.DoNothing) })
	result, err := arena.Battle{
		Entrants: []arena.Entrant{testscene.Anywhere(blocker), testscene.Duck(50, 50)},
		Ticks:    2,
		OnTick:   func(*arena.View) {}, // only a watched bot paints
	}.Run(t.Context())
	if fault := result.Standings[0].Fault; err != nil || fault == nil || !strings.Contains(fault.Error(), "OnPaint") {
		t.Errorf("got the fault %v, and %v", fault, err)
	}
}
