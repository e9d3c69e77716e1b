package arena_test

import (
	"math"
	"testing"

	"tankd/arena"
	"tankd/bots"
	"tankd/bots/sample"
	"tankd/internal/seat"
	"tankd/internal/testkit/testscene"
)

// roomClaimingBody is an followsExactly body that claims room.
type roomClaimingBody struct {
	room float64
	at   arena.Pose
}

func (b *roomClaimingBody) Place(at arena.Pose) error { b.at = at; return nil }
func (b *roomClaimingBody) Follow(p arena.Plan)       { b.at = p.To }
func (b *roomClaimingBody) Await() (arena.Report, error) {
	return arena.Report{Pose: b.at, Leash: leash, Room: b.room}, nil
}

func claiming(room float64, e arena.Entrant) arena.Entrant {
	e.Body = &roomClaimingBody{room: room}
	return e
}

func driving(distance float64) bots.Bot {
	return testscene.Advanced(func(t *bots.Tank) { t.Ahead(distance) })
}

func TestTanksRamWhereTheirRoomsMeet(t *testing.T) {
	driver := claiming(40, testscene.At(driving(500), 400, 100, 0))
	film := testscene.Play(t, 60, driver, claiming(60, testscene.Duck(400, 400)))
	mine, theirs := film.When(0, seat.HitRobot), film.When(1, seat.HitRobot)
	if len(mine) != 1 || len(theirs) != 1 || mine[0] != theirs[0] {
		t.Fatalf("rammed at %v, and was rammed at %v", mine, theirs)
	}
	last := film.Last(0)
	if last.Pose.Y > 300 || last.Pose.Y <= 292 || last.Energy != 99.4 || film.Last(1).Energy != 99.4 {
		t.Errorf("the rammer ends as %+v", last)
	}
}

func TestRoomCountsOnlyBetweenTwoThatClaimIt(t *testing.T) {
	film := testscene.Play(t, 60, testscene.At(driving(500), 400, 100, 0), claiming(60, testscene.Duck(400, 400)))
	if y := film.Last(0).Pose.Y; y < 356 {
		t.Errorf("a tank with no hull is held off at %g", y)
	}
}

func TestATankMayLeaveAnothersRoom(t *testing.T) {
	driver := claiming(60, testscene.At(driving(-100), 400, 350, 0))
	film := testscene.Play(t, 40, driver, claiming(60, testscene.Duck(400, 400)))
	if y := film.Last(0).Pose.Y; y != 250 || film.When(0, seat.HitRobot) != nil {
		t.Errorf("it got to %g", y)
	}
}

func TestRoomsHoldAgainstTheLivingAndTheDead(t *testing.T) {
	film := testscene.Record(t, arena.Battle{Rounds: 3, Seed: 3, Entrants: []arena.Entrant{
		claiming(50, testscene.At(sample.RamFire, 100, 100, 0)), claiming(50, testscene.At(sample.Crazy, 700, 100, 0)),
		claiming(50, testscene.At(sample.Walls, 100, 500, 0)), claiming(50, testscene.At(sample.SpinBot, 700, 500, 0)),
	}})
	metTheDead := false
	for _, frame := range film.Frames {
		for i, a := range frame.Tanks {
			for _, b := range frame.Tanks[:i] {
				apart := math.Hypot(a.Pose.X-b.Pose.X, a.Pose.Y-b.Pose.Y)
				if apart < 100 {
					t.Fatalf("round %d tick %d: %s and %s are %g apart", frame.Round, frame.Tick, a.Name, b.Name, apart)
				}
				metTheDead = metTheDead || a.Alive != b.Alive && apart < 108
			}
		}
	}
	if !metTheDead {
		t.Error("no tank came near a dead one, so this shows nothing")
	}
}
