package fakepi_test

import (
	"errors"
	"fmt"
	"regexp"
	"testing"

	"tankd/control"
	"tankd/internal/config"
	"tankd/internal/tank/rig"
	"tankd/internal/testkit/fakepi"
)

func TestARefusalToArmNamesTheMountingThatMendsIt(t *testing.T) {
	setting := regexp.MustCompile(`gyro\.up = "(.*)"`)
	for _, v := range fakepi.Variants() {
		for _, up := range []string{"-z", "+x", "-y", "0.6 -0.8 0"} {
			simulated(t, v.Name+" "+up, func(t *testing.T) {
				tank := fakepi.New(t, v.Preset, fakepi.Options{Miswired: []string{"gyro.up=" + up}, Board: v.Board})
				arm := func(c config.Config) error {
					r, err := rig.Real(c, tank.Host())
					must(t, err)
					defer r.Close()
					r.Start()
					return r.Arm(t.Context())
				}
				err := arm(tank.Config)
				named := setting.FindStringSubmatch(fmt.Sprint(err))
				if !errors.Is(err, control.GyroMounting) || named == nil {
					t.Fatalf("arming gave: %v", err)
				}
				if isAxis := len(up) == 2; isAxis && named[1] != up {
					t.Errorf("it names %q", named[1])
				}
				mended, err := tank.Config.With("gyro.up=" + named[1])
				must(t, err)
				must(t, arm(mended))
			})
		}
	}
}
