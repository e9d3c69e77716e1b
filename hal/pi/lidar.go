package pi

import (
	"fmt"
	"io"
	"slices"

	"tankd/hal"
	"tankd/internal/parts"
)

// Lidar describes a spinning lidar on a serial port.
type Lidar struct {
	Enabled bool
	Port    string
	// Mount is its pose from the middle of the tank.
	Mount hal.Pose
	// Model is as the configuration's lidar.model. If it is empty, the lidar is an LD06 or LD19.
	Model string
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
	p.addIf(lidarDrivers[parts.FindLidar(d.Lidar.Model).Name].open == nil,
		"the lidar model %q is unknown: choose %s", d.Lidar.Model, oneOf(parts.LidarNames()))
	p.addIf(d.Lidar.Port == "", "the lidar's serial port is not set: give its device, such as /dev/ttyUSB0")
	// The header's one serial port has several names.
	samePort := d.Lidar.Port == d.Base.Port || (d.Lidar.OnHeader() && onHeader(d.Base.Port))
	p.addIf(d.Motors.Driver.row().Bus == parts.Serial && samePort,
		"the serial port %s is given to both the base and the lidar: "+
			"put the lidar on a USB adapter, and set lidar.port to that", d.Lidar.Port)
}

func (o *opener) openLidar() (string, error) {
	device, dialled := o.d.Lidar.Port, false
	model := parts.FindLidar(o.d.Lidar.Model)
	driver := lidarDrivers[model.Name]
	lidar, err := driver.open(func() (io.ReadWriteCloser, error) {
		port, err := o.host.OpenSerial(device, driver.baud)
		dialled = dialled || err == nil
		return port, explain(err, "dialout",
			"set lidar.port to the lidar's device, which for USB is in /dev/serial/by-id, or lidar.model to none")
	}, o.tank.Clock)
	if err != nil && dialled {
		err = fmt.Errorf("%s: %w; check that the lidar has 5 V and spins, "+
			"and that its data wire goes to this port's RX", device, err)
	}
	if err != nil {
		return "", err
	}
	o.board.closers = append(o.board.closers, lidar)
	o.tank.Lidar = lidar
	scan, err := lidar.Scan()
	return fmt.Sprintf("%s on %s, %d beams a turn", model.Title, device, len(scan.Beams)), err
}
