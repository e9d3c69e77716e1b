package daemon

import (
	"errors"
	"fmt"

	"tankd/internal/tank/perception"
)

const putOnMark = "put the tank on its mark"

var errNotFound = errors.New("the tank cannot be armed: the lidar has not found it in the arena: put it on its mark, and arm it again")

// StartRequest is what a person must do before the tank is armed for a game.
func (d *Daemon) StartRequest() string {
	if d.Rig.Surveyed {
		return "leave the tank anywhere in the arena"
	}
	return putOnMark
}

// reportLidar says when the lidar fails and when it recovers, until the daemon is closed.
func (d *Daemon) reportLidar() {
	if d.Rig.Perception == nil {
		return
	}
	if note := d.Rig.SurveyNote; note != "" {
		d.Console.Sayf("%s", note)
	}
	failed := false
	for changes := d.Rig.Perception.Changes(); d.life.Err() == nil || len(changes) > 0; {
		select {
		case change := <-changes:
			failing := change.Status == perception.Silent || change.Status == perception.Misfit
			if failing || failed {
				d.warn(lidarNews(change))
			}
			failed = failing
		case <-d.life.Done():
		}
	}
}

func lidarNews(change perception.Change) string {
	switch change.Status {
	case perception.Silent:
		detail := ""
		if change.Err != nil {
			detail = fmt.Sprintf(" (%v)", change.Err)
		}
		return "the lidar's scans have stopped" + detail + ", so the tank drives by dead reckoning and sees nothing in its path: check its wires"
	case perception.Misfit:
		return "the lidar's scans do not fit the arena, so the tank drives by dead reckoning: clear its view of the walls, or put back one that has moved"
	case perception.Located:
		return "the lidar has found the tank's position again"
	default:
		return "the lidar is scanning again"
	}
}
