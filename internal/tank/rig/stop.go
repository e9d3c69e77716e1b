package rig

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"tankd/hal/pi"
	"tankd/internal/config"
	"tankd/internal/parts"
	"tankd/internal/tank/lock"
	"tankd/internal/tank/wiring"
)

// LockName names the configured hardware. A computer has one header, and may have several serial bases.
func LockName(c config.Config) string {
	if parts.FindMotorDriver(c.Motors.Driver).Bus != parts.Serial {
		return "header"
	}
	if device, err := filepath.EvalSymlinks(c.Base.Port); err == nil {
		return device
	}
	return c.Base.Port
}

// Stop disarms the tankd that owns the configured hardware, if there is one, and then zeroes every output itself.
// It reports whether there was one.
func Stop(c config.Config, host pi.Host) (owned bool, err error) {
	description, err := wiring.Describe(c)
	if err != nil {
		return false, err
	}
	owned, ownerErr := lock.Stop(LockName(c))
	held, err := pi.Stop(host, description)
	if len(held) > 0 && (!owned || ownerErr != nil) {
		err = errors.Join(err, ownerErr, fmt.Errorf("another process holds %s, which may still have power: kill it and stop again, or switch the motors off",
			strings.Join(held, ", ")))
	}
	return owned && ownerErr == nil, err
}
