package daemon

import (
	"sync"
	"sync/atomic"
	"testing"
)

var (
	firstTask, secondTask = &task{name: "first"}, &task{name: "second"}

	whenIdle     = armingState{phase: idle}
	whenRunning  = armingState{phase: running, task: firstTask}
	whenAsking   = armingState{phase: asking, task: firstTask, request: "clear the floor"}
	whenStopping = armingState{phase: stopping, task: firstTask}

	// everyPhase is the order of the tables' columns.
	everyPhase = [4]armingState{whenIdle, whenRunning, whenAsking, whenStopping}
)

func TestEveryTaskEventInEveryPhase(t *testing.T) {
	begunAnew := armingState{phase: running, task: secondTask}
	askedAnew := armingState{phase: asking, task: firstTask, request: "stand back"}
	for name, row := range map[string]struct {
		event event
		want  [4]armingState
	}{
		"began": {
			event{kind: taskBegan, task: secondTask},
			[4]armingState{begunAnew, whenRunning, whenAsking, whenStopping},
		},
		"asked": {
			event{kind: personAsked, request: "stand back"},
			[4]armingState{whenIdle, askedAnew, whenAsking, whenStopping},
		},
		"answered": {event{kind: askingEnded}, [4]armingState{whenIdle, whenRunning, whenRunning, whenStopping}},
		"stopped":  {event{kind: taskStopped}, [4]armingState{whenIdle, whenStopping, whenStopping, whenStopping}},
		"returned": {event{kind: taskReturned}, [4]armingState{whenIdle, whenIdle, whenIdle, whenIdle}},
	} {
		for i, from := range everyPhase {
			// What is known of the tank's position outlasts any task.
			for _, known := range []bool{false, true} {
				want := row.want[i]
				from.moved, from.everLocated = known, known
				want.moved, want.everLocated = known, known
				if got := from.after(row.event); got != want {
					t.Errorf("%s in %+v: got %+v, want %+v", name, from, got, want)
				}
			}
		}
	}
}

func TestPositionEventsLeaveThePhaseAlone(t *testing.T) {
	type position struct{ moved, everLocated bool }
	for _, row := range []struct {
		from position
		kind eventKind
		want position
	}{
		{position{}, tankMoved, position{moved: true}},
		{position{everLocated: true}, tankMoved, position{moved: true, everLocated: true}},
		{position{moved: true}, tankPlaced, position{}},
		{position{moved: true, everLocated: true}, tankPlaced, position{everLocated: true}},
		{position{}, tankLocated, position{everLocated: true}},
		{position{moved: true}, tankLocated, position{moved: true, everLocated: true}},
	} {
		for _, from := range everyPhase {
			want := from
			from.moved, from.everLocated = row.from.moved, row.from.everLocated
			want.moved, want.everLocated = row.want.moved, row.want.everLocated
			if got := from.after(event{kind: row.kind}); got != want {
				t.Errorf("event %d in %+v: got %+v, want %+v", row.kind, from, got, want)
			}
		}
	}
}

func TestVerdictsInEveryPhase(t *testing.T) {
	for _, row := range []struct {
		armed, serving bool
		work, arm      [4]verdict
	}{
		{
			armed: false, serving: true,
			work: [4]verdict{granted, deferred, busy, deferred},
			arm:  [4]verdict{granted, deferred, granted, deferred},
		},
		{
			armed: true, serving: true,
			work: [4]verdict{granted, busy, busy, deferred},
			arm:  [4]verdict{granted, busy, granted, deferred},
		},
		{
			armed: false, serving: false,
			work: [4]verdict{granted, deferred, busy, deferred},
			arm:  [4]verdict{notServing, notServing, granted, notServing},
		},
		{
			armed: true, serving: false,
			work: [4]verdict{granted, busy, busy, deferred},
			arm:  [4]verdict{notServing, notServing, granted, notServing},
		},
	} {
		for i, state := range everyPhase {
			work, arm := state.onWork(row.armed), state.onArmCommand(row.armed, row.serving)
			if work != row.work[i] || arm != row.arm[i] {
				t.Errorf("phase %d of %+v: work got verdict %d, and arm %d", state.phase, row, work, arm)
			}
		}
	}
}

func TestOnlyOneOfManyTasksBeginsAndWaitersHearOfIt(t *testing.T) {
	m := newStateMachine()
	before := m.now()
	var begun atomic.Int32
	var posting sync.WaitGroup
	for range 20 {
		posting.Go(func() {
			if m.post(event{kind: taskBegan, task: new(task)}).phase == idle {
				begun.Add(1)
			}
		})
	}
	<-before.replaced
	posting.Wait()
	if begun.Load() != 1 {
		t.Errorf("%d tasks began", begun.Load())
	}
}
