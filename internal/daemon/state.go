package daemon

import "sync/atomic"

// phase is how far a tank is in its task. Whether it is armed is for its control loop to say.
type phase int

const (
	// idle has no task. The tank may be armed, and driven by hand.
	idle phase = iota
	running
	// asking has a task that waits for a person to arm the tank.
	asking
	// stopping has a task that has been told to stop, and has not yet returned.
	stopping
)

// armingState is all that the daemon remembers in deciding whether, and where, the tank may be armed.
type armingState struct {
	phase phase
	// task is nil when idle, and request is what the person is asked to do when asking.
	task    *task
	request string
	// moved says that dead reckoning no longer knows where the tank is.
	moved bool
	// everLocated says that a lidar has found the tank at some time.
	everLocated bool
}

type eventKind int

const (
	taskBegan eventKind = iota
	taskStopped
	taskReturned
	personAsked
	askingEnded
	tankMoved
	tankPlaced
	tankLocated
)

// event changes an armingState. Only taskBegan has a task, and only personAsked has a request.
type event struct {
	kind    eventKind
	task    *task
	request string
}

// after is the transition function. An event that does not belong to the present phase changes nothing.
func (s armingState) after(e event) armingState {
	switch {
	case e.kind == taskBegan && s.phase == idle:
		s.phase, s.task = running, e.task
	case e.kind == personAsked && s.phase == running:
		s.phase, s.request = asking, e.request
	case e.kind == askingEnded && s.phase == asking:
		s.phase, s.request = running, ""
	case e.kind == taskStopped && s.phase != idle:
		s.phase, s.request = stopping, ""
	case e.kind == taskReturned:
		s.phase, s.task, s.request = idle, nil, ""
	case e.kind == tankMoved:
		s.moved = true
	case e.kind == tankPlaced:
		s.moved = false
	case e.kind == tankLocated:
		s.everLocated = true
	}
	return s
}

// verdict is the answer to someone who wants the tank.
type verdict int

const (
	granted verdict = iota
	// deferred is to be asked again when the state has changed.
	deferred
	busy
	notServing
)

// onWork answers a new task, a drive or a pose.
func (s armingState) onWork(armed bool) verdict {
	// A task whose tank has been disarmed is about to return, or to ask for a person.
	undecided := s.phase == running && !armed
	switch {
	case s.phase == idle:
		return granted
	case s.phase == stopping || undecided:
		return deferred
	default:
		return busy
	}
}

// onArmCommand answers the command arm. A verdict of busy means that a task has the tank armed already.
func (s armingState) onArmCommand(armed, serving bool) verdict {
	switch {
	case s.phase == asking:
		return granted
	case !serving:
		return notServing
	default:
		return s.onWork(armed)
	}
}

// stateMachine shares an armingState between goroutines. It has no lock, so the control loop can post to it.
type stateMachine struct{ current atomic.Pointer[snapshot] }

// snapshot is never written to. Its channel is closed when another takes its place.
type snapshot struct {
	armingState
	replaced chan struct{}
}

func newStateMachine() *stateMachine {
	m := new(stateMachine)
	m.current.Store(&snapshot{replaced: make(chan struct{})})
	return m
}

func (m *stateMachine) now() *snapshot { return m.current.Load() }

// post applies an event, and returns the state before it.
func (m *stateMachine) post(e event) armingState {
	for {
		before := m.now()
		next := before.after(e)
		if next == before.armingState {
			return next
		}
		if m.current.CompareAndSwap(before, &snapshot{next, make(chan struct{})}) {
			close(before.replaced)
			return before.armingState
		}
	}
}

// taskName is "" when the tank is idle.
func (m *stateMachine) taskName() string {
	if t := m.now().task; t != nil {
		return t.name
	}
	return ""
}

func (m *stateMachine) request() string { return m.now().request }
