//go:build !linux

package pi

import (
	"errors"

	"periph.io/x/conn/v3/i2c"
)

func localChips() ([]GPIOChip, error) { return nil, nil }

func requestLocalLines(LineRequest) (Lines, error) { return nil, errors.ErrUnsupported }

func openLocalI2C(int) (i2c.BusCloser, error) { return nil, errors.ErrUnsupported }
