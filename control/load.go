package control

import (
	"math"
	"time"
)

// loadMeter measures how much harder than usual the tank is to push along, as a duty.
//
// A model's errors grow with speed and acceleration, and before calibration they are as large as a wall's load. So the
// meter learns them while the tank drives, by a Kalman filter over three coefficients, and reports what is left.
type loadMeter struct {
	// smoothing is the time constant, in seconds, of the filter that every signal passes through.
	smoothing float64
	// speed is the tank's, and excess the duty given beyond what the model needs for friction and back EMF.
	speed, excess float64
	// steadySpeed follows speed with some play. Noise in a speed also shows in excess, and would be learnt as a law.
	steadySpeed float64

	// terms are what the errors are in proportion to: the direction, and the model's duties for speed and acceleration.
	terms        [3]float64
	coefficients [3]float64
	covariance   [3][3]float64
	sinceLearnt  time.Duration

	// load is positive when something holds the tank back, and doubt is its standard deviation.
	load, doubt float64
	// rolling says that both tracks run the same way, without which a load has no direction.
	rolling bool
}

const (
	learnEvery = 100 * time.Millisecond
	// loadNoise is the scatter of a load on an even floor: friction wanders, and the battery sags between readings.
	loadNoise = 0.03
	// loadWalk is how far the usual load may change in a second, as the floor changes and the battery drains.
	loadWalk = 0.01
	// speedPlay is twice the noise of a smoothed speed from the coarsest encoders, in m/s.
	speedPlay = 0.02
)

func newLoadMeter(model Model, setup Setup) loadMeter {
	// Each millimetre that the travel may be out looks like a load until it has been spread over about 12 ms.
	m := loadMeter{smoothing: 0.08 + 12*float64(setup.TravelError)}
	// Among hobby tanks friction differs by a tenth of full duty, speed by 40%, and inertia by as much as itself.
	for i, spread := range [...]float64{0.25, 1, 2.5} {
		deviation := max(spread*model.Doubt.Motors, loadNoise)
		m.covariance[i][i] = deviation * deviation
	}
	return m
}

// update takes one step of the estimator's. While mayLearn is false, no load is taken for a usual one.
func (m *loadMeter) update(e *estimator, dt time.Duration, mayLearn bool) {
	tracks := mix(e.ahead.speed, e.turn.speed)
	duty := sides{float64(e.applied.Left), float64(e.applied.Right)}.ahead()
	needed := e.model.volts(tracks, sides{}).ahead() / e.supply

	share := dt.Seconds() / (dt.Seconds() + m.smoothing)
	m.speed += (e.ahead.speed - m.speed) * share
	m.excess += (duty - needed - m.excess) * share
	m.terms[0] += (sides{sign(tracks.left), sign(tracks.right)}.ahead() - m.terms[0]) * share
	m.steadySpeed = max(m.speed-speedPlay, min(m.steadySpeed, m.speed+speedPlay))
	m.terms[1] = m.steadySpeed * e.model.Left.Forward.KV / e.supply
	m.terms[2] = (e.ahead.speed - m.speed) / m.smoothing * e.model.inertia() / e.supply

	innovation := m.excess - m.terms[2] - dot3(m.coefficients, m.terms)
	m.load = innovation * sign(m.speed)
	const mostlyOneWay = 0.7
	m.rolling = e.applied.Powered && m.terms[0]*sign(m.speed) > mostlyOneWay && math.Abs(m.speed) > creepSpeed

	m.sinceLearnt += dt
	if m.rolling && m.sinceLearnt >= learnEvery {
		m.sinceLearnt = 0
		m.learn(innovation, mayLearn)
	}
}

func (m *loadMeter) learn(innovation float64, mayLearn bool) {
	for i := range m.covariance {
		m.covariance[i][i] += loadWalk * loadWalk * learnEvery.Seconds()
	}
	var gain [3]float64
	for i, row := range m.covariance {
		gain[i] = dot3(row, m.terms)
	}
	variance := dot3(gain, m.terms)
	m.doubt = math.Sqrt(max(0, variance))

	// A sudden load is not learnt. If it stays, and is too light to be a wall, the doubt grows until it is.
	sudden := m.load > loadNoise+2*m.doubt
	if sudden || !mayLearn {
		return
	}
	variance += loadNoise * loadNoise
	for i := range gain {
		m.coefficients[i] += gain[i] / variance * innovation
		for j := range gain {
			m.covariance[i][j] -= gain[i] * gain[j] / variance
		}
	}
}

func dot3(a, b [3]float64) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }
