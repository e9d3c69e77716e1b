package pi

import (
	"errors"
	"fmt"
	"time"

	"tankd/hal"
	"tankd/internal/parts"
)

// errBlocked is from a step that needs what an earlier one failed to open.
var errBlocked = errors.New("an earlier part failed")

// wiring is a board being opened.
type wiring struct {
	host   Host
	d      Description
	board  *Board
	tank   *hal.Tank
	header *header
	bus    *bus
}

// step opens one part, and says what it found.
type step struct {
	part   string
	fitted bool
	run    func() (string, error)
}

func newWiring(host Host, d Description) *wiring {
	board := &Board{
		Tank: hal.Tank{Clock: clock{time.Now()}}, Period: pollPeriod, ReportPeriod: pollPeriod,
		Warnings: d.Warnings(),
	}
	return &wiring{host: host, d: d, board: board, tank: &board.Tank}
}

// steps puts the outputs first, since any of them may have been left running, and the slow sensors last.
func (w *wiring) steps() []step {
	d, driver := w.d, w.d.Motors.Driver.row()
	openMotors := func() (string, error) { return motorProtocols[driver.Protocol].open(w) }
	var fitted []step
	for _, s := range []step{
		{"GPIO", len(d.Wires()) > 0, w.openHeader},
		{"motors", driver.Bus == parts.GPIO, openMotors},
		{"trigger", d.Trigger != 0, w.openTrigger},
		{"I2C", d.UsesI2C(), w.openBus},
		{"motors", driver.Bus == parts.I2C, openMotors},
		{"turret", d.Turret.Enabled, w.openTurret},
		{"base", driver.Bus == parts.Serial, openMotors},
		{"gyro", !driver.OwnGyro, w.openGyro},
		{"battery monitor", d.Battery.Enabled && !driver.OwnBattery, w.openBattery},
		{"encoders", d.Encoders.Enabled && !driver.OwnEncoders, w.openEncoders},
		{"stop button", d.StopButton != 0, w.openButton},
		{"heartbeat", d.Heartbeat != 0, w.openHeartbeat},
		{"lidar", d.Lidar.Enabled, w.openLidar},
	} {
		if s.fitted {
			fitted = append(fitted, s)
		}
	}
	return fitted
}

func (w *wiring) openHeader() (detail string, err error) {
	if w.header, err = findHeader(w.host); err != nil {
		return "", err
	}
	return fmt.Sprintf("%s (%s)", w.header.Name, w.header.Label), nil
}

func (w *wiring) openBus() (detail string, err error) {
	if w.bus, err = openBus(w.host, w.d.I2CBus); err != nil {
		return "", err
	}
	w.board.closers = append(w.board.closers, w.bus)
	return fmt.Sprintf("/dev/i2c-%d", w.d.I2CBus), nil
}

// pin requests a line that the board will close.
func (w *wiring) pin(number int, output bool) (*headerPin, error) {
	if w.header == nil {
		return nil, errBlocked
	}
	pin, err := w.header.pin(number, output)
	if err == nil {
		w.board.closers = append(w.board.closers, pin)
	}
	return pin, err
}

func (w *wiring) warn(format string, args ...any) {
	w.board.Warnings = append(w.board.Warnings, fmt.Sprintf(format, args...))
}
