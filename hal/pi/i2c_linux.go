package pi

import (
	"errors"
	"fmt"
	"math"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
	"periph.io/x/conn/v3/i2c"
	"periph.io/x/conn/v3/physic"
)

// These are I2C_RDWR, I2C_M_RD, i2c_msg and i2c_rdwr_ioctl_data of Linux's i2c-dev.h and i2c.h.
const (
	i2cTransferRequest = 0x0707
	i2cRead            = 1
)

type i2cMessage struct {
	address, flags, length uint16
	data                   *byte
}

type i2cTransfer struct {
	messages *i2cMessage
	count    uint32
}

// localI2C is a /dev/i2c-N. periph has one too, but it keeps the addresses of its messages as integers, which go
// stale if Go moves the stack before the system call.
type localI2C struct{ file *os.File }

func openLocalI2C(bus int) (i2c.BusCloser, error) {
	file, err := os.OpenFile(fmt.Sprintf("/dev/i2c-%d", bus), os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	return localI2C{file}, nil
}

// Tx writes and then reads, with no stop condition in between.
func (b localI2C) Tx(address uint16, w, r []byte) error {
	if max(len(w), len(r)) > math.MaxUint16 {
		return unix.EMSGSIZE
	}
	messages := make([]i2cMessage, 0, 2)
	if len(w) > 0 {
		messages = append(messages, i2cMessage{address: address, length: uint16(len(w)), data: &w[0]})
	}
	if len(r) > 0 {
		messages = append(messages, i2cMessage{address: address, flags: i2cRead, length: uint16(len(r)), data: &r[0]})
	}
	if len(messages) == 0 {
		return nil
	}
	transfer := i2cTransfer{messages: &messages[0], count: uint32(len(messages))}
	_, _, errno := unix.Syscall(unix.SYS_IOCTL, b.file.Fd(), i2cTransferRequest, uintptr(unsafe.Pointer(&transfer)))
	if errno != 0 {
		// Not wrapped: a bus that is busy must not pass for a device that another program holds.
		return errors.New("I2C: " + errno.Error())
	}
	return nil
}

func (b localI2C) String() string { return b.file.Name() }
func (b localI2C) Close() error   { return b.file.Close() }

// SetSpeed cannot: a Pi's bus has the speed that config.txt gives it.
func (localI2C) SetSpeed(physic.Frequency) error { return errors.ErrUnsupported }
