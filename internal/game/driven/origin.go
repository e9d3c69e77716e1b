package driven

import "tankd/hal"

// Origin is where the field's bottom left corner lies on the floor.
func (s *Scale) Origin() (x, y hal.Metres) { return s.originX, s.originY }

// SetOrigin lays the field where a recording says that it lay.
func (s *Scale) SetOrigin(x, y hal.Metres) { s.originX, s.originY = x, y }
