// Package host referees a match whose seats, and their tanks, are at the other end of a network.
//
// To the arena a remote seat is one more [seat.Seat], and its tank one more [arena.Body]. One call and one answer pass
// in each tick: the call holds the plan that the tank is to drive and the tick that results, and the answer holds the
// bot's orders and where the plans before took the tank. So tanks drive while the messages travel.
package host

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"tankd/arena"
	"tankd/internal/config"
	"tankd/internal/field"
	"tankd/internal/game/series"
	"tankd/internal/match/protocol"
	"tankd/internal/tank/rig"
	"tankd/internal/watch/monitor"
)

// Options describe a match.
type Options struct {
	// Network carries the seats that join. It may be nil if there are none.
	Network protocol.Network
	Match   string
	// Name is the host's own, which no seat may have.
	Name string
	// Config gives the field, and the floor and the tick if it sets them.
	Config config.Config
	Seats  int
	// Against are bots that run beside the arena, with ideal bodies. They come after the seats, which go by name.
	Against []series.Entry
	// Simulation, if set, gives each of those bots a seat and a simulated tank instead.
	Simulation    *rig.Simulation
	Rounds, Ticks int
	Seed          uint64
	// Speed is a multiple of real time for a match with no real tank: 0 for no limit, or negative for one that is good to watch.
	Speed float64

	// Note is told what people should know, as a clause, from any goroutine.
	Note func(string)
	// Show, if set, is given each new scene of the match, and must copy what it keeps.
	Show func(*monitor.Scene)
}

// Outcome is how a match went.
type Outcome struct {
	arena.Result
	Unit float64
	Tick time.Duration
	// Seats are the first of the standings.
	Seats []Attendance
	// Truth is nil unless two tanks or more are simulated.
	Truth *Truth
}

// Attendance is how promptly a seat answered.
type Attendance struct {
	Name          string
	Turns, Missed int
	// Waited is the sum, over the turns not missed, of the time from a call to its answer.
	Waited, Longest time.Duration
	// PutBack counts the times that the tank needed a person after the start: to put it down afresh, or to change a
	// simulated battery.
	PutBack int
}

// MeanWait is the mean time from a call to its answer, or 0 if no turn was answered.
func (a Attendance) MeanWait() time.Duration {
	return a.Waited / time.Duration(max(1, a.Turns-a.Missed))
}

// host is a match in play.
type host struct {
	Options
	ctx        context.Context //nolint:containedctx // the arena's calls take none
	abandon    context.CancelCauseFunc
	id         string
	topics     protocol.Topics
	connection protocol.Connection
	complaints *rate.Limiter

	// mu guards what the network's goroutines touch: these fields, and each remote's line.
	mu           sync.Mutex
	announcement protocol.Announcement
	roster       map[string]*remote
	closed       bool // to new names
	changed      chan struct{}

	remotes []*remote  // in the order of the entrants
	tanks   []*chassis // of those that have one
	scale   field.Scale
	terms   protocol.Terms
	pace    pace
	starts  *mathrand.Rand
	view    *arena.View // the last tick
	played  int64       // ticks, in the rounds that are over
	scene   monitor.Scene
	truth   *Truth
}

// Run gathers the seats and plays the match. To stop every tank, cancel ctx. Even with an error it returns the outcome so far.
func Run(ctx context.Context, o Options) (outcome Outcome, err error) {
	h := &host{
		Options: o, id: rand.Text()[:12], topics: protocol.Topics(o.Match), complaints: rate.NewLimiter(5, 20),
		roster: map[string]*remote{}, changed: make(chan struct{}, 1), starts: mathrand.New(mathrand.NewPCG(o.Seed, 0x57a7)),
		scene: monitor.Scene{Labels: map[string]string{}},
	}
	h.ctx, h.abandon = context.WithCancelCause(ctx)
	defer h.abandon(nil)
	if err := h.layField(); err != nil {
		return outcome, err
	}
	local := new(protocol.Local)
	network := protocol.Network(local.Connect)
	if o.Network != nil {
		network = local.Beside(o.Network)
	}
	if o.Simulation != nil {
		defer h.seatSimulated(local.Connect)()
	}
	h.connection, err = network(protocol.Party{Filters: []string{h.topics.From("+"), h.topics.Host()}, Receive: h.receive})
	if err != nil {
		return outcome, err
	}
	defer h.connection.Close()
	if err := h.listenForAnother(); err != nil {
		return outcome, err
	}
	defer h.keepAnnouncing()()

	if err = h.setUp(); err == nil {
		outcome, err = h.play()
	}
	h.conclude(outcome, err)
	return outcome, err
}

func (h *host) play() (Outcome, error) {
	h.terms.UnderWay = true
	// The seed is that of a series' first block, so that tankd battle plays the same rounds.
	b := arena.Battle{
		Field: h.scale.Field, Seed: mathrand.NewPCG(h.Seed, 0).Uint64(), Rounds: h.Rounds, Ticks: h.Ticks,
		OnTick: h.onTick, OnRound: h.onRound,
	}
	for _, r := range h.remotes {
		entrant := arena.Entrant{Name: r.hello.Bot, Seat: r}
		if r.chassis != nil {
			entrant.Body, entrant.Start = r.chassis, &r.chassis.start
		}
		b.Entrants = append(b.Entrants, entrant)
	}
	opponents, seats, err := series.OpenSeats(h.Against)
	if err != nil {
		return Outcome{}, err
	}
	b.Entrants = append(b.Entrants, opponents...)
	result, err := b.Run(h.ctx)
	if err == nil {
		h.restAll()
	}
	err = errors.Join(err, seats.Close())
	outcome := Outcome{Result: result, Unit: float64(h.scale.Unit), Tick: h.scale.Tick, Truth: h.truth}
	for _, r := range h.remotes {
		outcome.Seats = append(outcome.Seats, r.attendance)
	}
	return outcome, err
}

func (h *host) onTick(view *arena.View) {
	h.view = view
	for i, r := range h.remotes {
		if tank := &view.Tanks[i]; r.chassis != nil {
			r.chassis.at = tank.Pose
			r.chassis.alive = tank.Alive
		}
	}
	h.measureTruth()
	h.show()
	h.awaitAnybody()
	h.findLost(func(c *chassis) bool { return c.alive })
	h.pace.Wait(h.ctx)
}

func (h *host) onRound(round int, result arena.Result) {
	winner := "nobody"
	for i, tank := range h.view.Tanks {
		if tank.Alive {
			winner = h.label(i)
		}
	}
	h.notef("round %d: %s wins at tick %d", round, winner, result.Ticks)
	h.played += result.Ticks
	if round != h.Rounds && (h.Ticks == 0 || h.played < int64(h.Ticks)) {
		h.interval()
	}
}

// label names an entrant for people.
func (h *host) label(entrant int) string {
	if entrant >= len(h.remotes) {
		return h.Against[entrant-len(h.remotes)].Name
	}
	return h.remotes[entrant].label()
}

func (h *host) notef(format string, args ...any) { h.Note(fmt.Sprintf(format, args...)) }

// conclude tells every seat how the match ended, and gives them a moment to hear it.
func (h *host) conclude(outcome Outcome, err error) {
	if errors.Is(err, ErrTaken) {
		h.enter(protocol.Announcement{})
		return
	}
	last := protocol.Announcement{Phase: protocol.Over, Result: &protocol.Result{Rounds: outcome.Rounds, Ticks: outcome.Ticks}}
	for i, s := range outcome.Standings {
		standing := protocol.Standing{Bot: s.Name, Firsts: s.Firsts, Score: int64(s.Score + 0.5)}
		if i < len(outcome.Seats) {
			standing.Seat = outcome.Seats[i].Name
		}
		last.Result.Standings = append(last.Result.Standings, standing)
	}
	if err != nil {
		last = stopped(err)
	}
	h.enter(last)
	h.scene.Over = true
	h.request("")
	h.awaitIn(context.WithoutCancel(h.ctx), protocol.LostAfter(0), func() bool {
		for _, r := range h.roster {
			if r.present() {
				return false
			}
		}
		return true
	})
}

func stopped(why error) protocol.Announcement {
	return protocol.Announcement{Phase: protocol.Stopped, Reason: fmt.Sprintf("%.*s", protocol.MaxText, why)}
}

// enter announces a new phase at once. The first end of a match is the only one.
func (h *host) enter(a protocol.Announcement) {
	h.mu.Lock()
	if was := h.announcement.Phase; was != protocol.Stopped && was != protocol.Over {
		h.announcement = a
	}
	h.mu.Unlock()
	h.announce()
}

func (h *host) announce() {
	h.mu.Lock()
	a := h.announcement
	h.mu.Unlock()
	a.Header = protocol.Header{Protocol: protocol.Version, Host: h.id}
	if payload, err := protocol.Encode(a); err == nil && a.Phase != "" {
		h.connection.Publish(h.topics.Host(), payload)
	}
}

// keepAnnouncing also passes a stop on, without waiting for the referee's goroutine, which a bot may be holding up.
func (h *host) keepAnnouncing() (end func()) {
	quit := make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		ticker := time.NewTicker(protocol.AnnounceEvery)
		defer ticker.Stop()
		for stop := h.ctx.Done(); ; {
			select {
			case <-ticker.C:
				h.announce()
			case <-stop:
				if why := context.Cause(h.ctx); !errors.Is(why, ErrTaken) {
					h.enter(stopped(why))
				}
				stop = nil
			case <-quit:
				return
			}
		}
	})
	return func() {
		close(quit)
		running.Wait()
	}
}
