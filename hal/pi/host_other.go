//go:build !linux

package pi

import "errors"

func localChips() ([]GPIOChip, error) { return nil, nil }

func requestLocalLines(LineRequest) (Lines, error) { return nil, errors.ErrUnsupported }
