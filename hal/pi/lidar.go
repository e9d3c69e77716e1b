package pi

import (
	"fmt"
	"io"
	"slices"

	"tankd/hal"
	"tankd/hal/internal/ld19"
)

// Lidar describes an LD06 or LD19.
type Lidar struct {
	Enabled bool
	Port    string
	// Mount is its pose from the middle of the tank.
	Mount hal.Pose
}

// OnHeader says whether the lidar is wired to the header's serial port, and not to a USB adapter.
func (l Lidar) OnHeader() bool { return l.Enabled && onHeader(l.Port) }

func onHeader(port string) bool {
	return slices.Contains([]string{"/dev/serial0", "/dev/ttyS0", "/dev/ttyAMA0"}, port)
}

func (d Description) checkLidar(p *problems) {
	if !d.Lidar.Enabled {
		return
	}
	p.when(d.Lidar.Port == "", "the lidar's serial port is not set: give its device, such as /dev/ttyUSB0")
	p.when(d.Motors.Driver == WaveshareUGV && (d.Lidar.Port == d.Base.Port || d.Lidar.OnHeader() && onHeader(d.Base.Port)),
		"the serial port %s is given to both the base and the lidar: put the lidar on a USB adapter, and set lidar.port to that", d.Lidar.Port)
}

func (w *wiring) openLidar() (string, error) {
	device, dialled := w.d.Lidar.Port, false
	lidar, err := ld19.Open(func() (io.ReadCloser, error) {
		port, err := w.host.OpenSerial(device, ld19.Baud)
		dialled = dialled || err == nil
		return port, explain(err, "dialout", "set lidar.port to the lidar's device, which for USB is in /dev/serial/by-id, or lidar.model to none")
	}, w.tank.Clock)
	if err != nil && dialled {
		err = fmt.Errorf("%s: %w; check that the lidar has 5 V and spins, and that its data wire goes to this port's RX", device, err)
	}
	if err != nil {
		return "", err
	}
	w.board.closers = append(w.board.closers, lidar)
	w.tank.Lidar = lidar
	scan, err := lidar.Scan()
	return fmt.Sprintf("LD06 or LD19 on %s, %d beams a turn", device, len(scan.Beams)), err
}
