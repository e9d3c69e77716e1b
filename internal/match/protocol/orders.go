package protocol

import (
	"math"

	"tankd/internal/seat"
)

// infinity is the largest number, which stands in for the infinite one that JSON lacks.
const infinity = math.MaxFloat64

// Orders is a change to a tank's [seat.Orders]: whatever is left out stands.
type Orders struct {
	Distance      *float64 `json:"distance,omitempty"`
	Turn          *float64 `json:"turn,omitempty"`
	GunTurn       *float64 `json:"gun_turn,omitempty"`
	RadarTurn     *float64 `json:"radar_turn,omitempty"`
	MaxVelocity   *float64 `json:"max_velocity,omitempty"`
	MaxTurnRate   *float64 `json:"max_turn_rate,omitempty"`
	GunFromBody   *bool    `json:"gun_from_body,omitempty"`
	RadarFromGun  *bool    `json:"radar_from_gun,omitempty"`
	RadarFromBody *bool    `json:"radar_from_body,omitempty"`

	Scan           bool     `json:"scan,omitempty"`
	Fire           float64  `json:"fire,omitempty"`
	SightedBearing *float64 `json:"sighted_bearing,omitempty"`
}

// Changes returns what makes one set of orders into another.
func Changes(from, to seat.Orders) *Orders {
	o := ordersOf(&from, to)
	o.Scan, o.Fire = to.Scan, to.Fire
	if to.Fire != 0 && to.Sighted {
		o.SightedBearing = &to.SightedBearing
	}
	return &o
}

// ordersOf holds the lasting orders that differ from those known, or all of them if none are.
func ordersOf(known *seat.Orders, to seat.Orders) Orders {
	all := known == nil
	if all {
		known = &to
	}
	number := func(was, is float64) *float64 { return unless(was == is && !all, max(-infinity, min(is, infinity))) }
	flag := func(was, is bool) *bool { return unless(was == is && !all, is) }
	return Orders{
		Distance: number(known.Distance, to.Distance), Turn: number(known.Turn, to.Turn),
		GunTurn: number(known.GunTurn, to.GunTurn), RadarTurn: number(known.RadarTurn, to.RadarTurn),
		MaxVelocity: number(known.MaxVelocity, to.MaxVelocity), MaxTurnRate: number(known.MaxTurnRate, to.MaxTurnRate),
		GunFromBody: flag(known.GunFromBody, to.GunFromBody), RadarFromGun: flag(known.RadarFromGun, to.RadarFromGun),
		RadarFromBody: flag(known.RadarFromBody, to.RadarFromBody),
	}
}

// unless returns nil for a value that is left out.
func unless[T any](leftOut bool, value T) *T {
	if leftOut {
		return nil
	}
	return &value
}

// Apply makes the change.
func (o *Orders) Apply(to *seat.Orders) {
	setNumber(&to.Distance, o.Distance)
	setNumber(&to.Turn, o.Turn)
	setNumber(&to.GunTurn, o.GunTurn)
	setNumber(&to.RadarTurn, o.RadarTurn)
	setNumber(&to.MaxVelocity, o.MaxVelocity)
	setNumber(&to.MaxTurnRate, o.MaxTurnRate)
	set(&to.GunFromBody, o.GunFromBody)
	set(&to.RadarFromGun, o.RadarFromGun)
	set(&to.RadarFromBody, o.RadarFromBody)
	to.Scan, to.Fire, to.Sighted = o.Scan, o.Fire, o.SightedBearing != nil
	set(&to.SightedBearing, o.SightedBearing)
}

func set[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

func setNumber(field, value *float64) {
	set(field, value)
	if math.Abs(*field) == infinity {
		*field = math.Copysign(math.Inf(1), *field)
	}
}
