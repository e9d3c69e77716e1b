// Package perception puts a lidar to work for a control loop: it tells the controller where the tank is and how much
// room it has, stops a tank whose tracks spin, and keeps a view of the floor for everyone else.
//
// All that the controller learns passes through a step's orders and readings, so a recording of those replays exactly.
// Scans are worked on in a goroutine of their own after [Pipeline.Start]. Until then the loop does that itself between
// steps, so that a seed fixes a simulation.
package perception

import (
	"cmp"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"tankd/control"
	"tankd/hal"
	"tankd/internal/tank/loop"
	"tankd/internal/tank/perception/locate"
	"tankd/internal/tank/perception/objects"
	"tankd/internal/tank/plane"
)

// Pipeline serves one loop. Its methods may be called from any goroutine, except where they say otherwise.
type Pipeline struct {
	loop   *loop.Loop
	lidar  hal.Lidar
	viewer viewer
	view   atomic.Pointer[View]
	status statusBoard

	// jobs is nil until Start.
	jobs    chan job
	stop    func()
	working sync.WaitGroup

	// The rest belongs to whoever steps the loop.
	trail trail
	// odometry is the end of the trail, and pose the controller's estimate at the same moment.
	odometry, pose hal.Pose
	placing        placing
	scanned        time.Duration
	// disarmedAt is the last step at which the tank was.
	disarmedAt time.Duration
	heeded     *View
	fix        control.Fix
	limits     [control.Right + 1]plane.Point
	obstacle   atomic.Pointer[Obstacle]
}

// placing is the last time that a person said where the tank was.
type placing struct {
	at             time.Duration
	pose, odometry hal.Pose
}

// Attach makes a lookout for a loop that has yet to run. It keeps the tank off things at once, and finds its position
// only after [Pipeline.Enclose].
func Attach(l *loop.Loop, lidar hal.Lidar, setup Setup) *Pipeline {
	k := &Pipeline{loop: l, lidar: lidar, viewer: viewer{Setup: setup, hull: hullOf(&setup)}, heeded: new(View), stop: func() {}}
	k.view.Store(k.heeded)
	k.status.changes = make(chan Change, 16)
	l.Consult(k.advise)
	l.Watch(k.observe)
	return k
}

// Enclose says what arena the tank is in. Call it before the loop runs.
func (k *Pipeline) Enclose(arena locate.Arena) { k.viewer.arena = arena }

// Watch has each new view shown to a function, in the goroutine that made it. Call it before the loop runs.
func (k *Pipeline) Watch(watcher func(*View)) { k.viewer.watchers = append(k.viewer.watchers, watcher) }

// Latest is the view from the last scan, which is empty before the first. Nobody may change it.
func (k *Pipeline) Latest() *View { return k.view.Load() }

// Objects is the things in the arena. It is empty unless the tank is [Located], since they would be misplaced.
func (k *Pipeline) Objects() []objects.Object {
	if k.Status() != Located {
		return nil
	}
	return k.Latest().Objects
}

// Start moves the work on scans to a goroutine of its own, until End. Call it before the loop runs.
func (k *Pipeline) Start() {
	quit := make(chan struct{})
	k.jobs, k.stop = make(chan job, 1), sync.OnceFunc(func() { close(quit) })
	k.working.Go(func() {
		defer k.survive()
		for {
			select {
			case j := <-k.jobs:
				k.view.Store(k.viewer.look(&j))
			case <-quit:
				return
			}
		}
	})
}

// survive turns a panic into a stop, since the death of the program could leave the motors running. The tank can be
// armed again, as one whose scans have stopped.
func (k *Pipeline) survive() {
	if p := recover(); p != nil {
		k.loop.Stop(control.Panic)
		k.status.tell(Change{Silent, fmt.Errorf("the work on them panicked: %v", p)})
	}
}

// End waits for the goroutine that Start made, if any.
func (k *Pipeline) End() {
	k.stop()
	k.working.Wait()
}

// advise runs before each step.
func (k *Pipeline) advise(orders *loop.Orders, r *control.Readings) {
	if orders.Place != nil {
		k.pose, k.placing = *orders.Place, placing{r.Now, *orders.Place, k.odometry}
		k.heeded = new(View)
	}
	if v := k.view.Load(); v != k.heeded && v.placing == k.placing {
		k.heeded = v
		if v.slippingSince > k.disarmedAt { // or else it is old news, and must not stop a tank that is armed again
			orders.Stop = cmp.Or(orders.Stop, control.Collision)
		}
		if v.Fits {
			// The scan is some steps old by now, and the tank has moved on.
			k.fix = v.fix
			k.fix.Pose = plane.After(v.fix.Pose, plane.Between(v.odometry, k.odometry))
			orders.Fix, k.pose = &k.fix, k.fix.Pose
		}
	}
	r.Room, k.limits = k.viewer.hull.room(k.heeded.near, k.odometry)
}

// observe runs after each step.
func (k *Pipeline) observe(s *loop.Step) {
	k.odometry, k.pose = plane.After(k.odometry, plane.Between(k.pose, s.State.Pose)), s.State.Pose
	k.trail.add(mark{s.Readings.Now, k.odometry})
	if !s.State.Armed {
		k.disarmedAt = s.Readings.Now
	}
	if s.State.Blocked != 0 {
		k.noteObstacle(s)
	}
	scan, err := k.lidar.Scan()
	k.status.update(s.Readings.Now, k.heeded, k.viewer.enclosed(), err)
	if len(scan.Beams) == 0 || scan.At == k.scanned || scan.At > s.Readings.Now {
		return
	}
	k.scanned = scan.At
	if scan.Beams[0].At < max(k.placing.at, k.trail.marks[0].at) {
		return // it is not known where part of it was taken from
	}
	j := job{scan, k.trail, k.placing}
	if k.jobs == nil {
		k.view.Store(k.viewer.look(&j))
		return
	}
	select {
	case k.jobs <- j:
	default: // the loop never waits, and scans that are dropped show as silence
	}
}

// Obstacle is what the guard kept the tank from running into.
type Obstacle struct {
	// At is the last step in which it did so, and Way the way that it barred.
	At  time.Duration
	Way control.Way
	// Point is the part of it that is in the way, on the floor, and Bearing the same from the tank's front.
	Point   plane.Point
	Bearing hal.Radians
	// Object is the ID of the tracked object. It is 0 for a wall, for clutter against one, or for something too new.
	Object int
}

// Obstacle is the latest, and has no Way if there has been none.
func (k *Pipeline) Obstacle() Obstacle {
	if o := k.obstacle.Load(); o != nil {
		return *o
	}
	return Obstacle{}
}

func (k *Pipeline) noteObstacle(s *loop.Step) {
	limit := k.limits[s.State.Blocked]
	o := Obstacle{At: s.Readings.Now, Way: s.State.Blocked, Point: plane.FrameOf(k.pose).Out(limit), Bearing: hal.Radians(limit.Angle())}
	o.Object = objects.At(k.heeded.Objects, o.Point)
	k.obstacle.Store(&o)
}
