package cli

import (
	"errors"

	"tankd/internal/battle"
)

// simulatedBodies puts the tanks of a battle on simulated chassis.
func (a *app) simulatedBodies(*battleOptions) (battle.Bodies, error) {
	return nil, errors.New("--body sim is not available in this build; use --body ideal")
}
