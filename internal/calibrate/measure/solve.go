package measure

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// unknown is one number that a fit seeks, scaled so that a change of 0.01 is a small one.
type unknown struct {
	value *float64
	// It is expected within spread of usual. That settles whatever the data leave open.
	usual, spread float64
	// derivativeStep is the change by which its effect on the residuals is measured.
	derivativeStep float64
}

// evidence says how much one residual counts.
type evidence struct {
	// weight is the square root of how many independent measurements it amounts to.
	weight float64
	// noise is 0, to be found from the residuals, except for a person's answers. Those are too few for that, and too
	// few to outvote a wrong one, so they are never taken for outliers.
	noise float64
}

// problem is a non-linear least-squares fit that outliers cannot drag: Levenberg-Marquardt with Cauchy weights.
type problem struct {
	unknowns []unknown
	evidence []evidence
	// residuals writes model minus measurement, at the unknowns' present values.
	residuals func(into []float64)
	// leastNoise keeps a log that is mostly exact, as at rest, from making outliers of the rest.
	leastNoise float64
}

// solve leaves the unknowns at their best values, and returns the standard error of each.
func (p *problem) solve() []float64 {
	const maxRounds = 40
	residuals, weights := make([]float64, len(p.evidence)), make([]float64, len(p.evidence))
	slopes := mat.NewDense(len(p.unknowns), len(p.evidence), nil)
	p.residuals(residuals)
	var curvature *mat.SymDense
	for range maxRounds {
		p.weigh(residuals, weights)
		var gradient *mat.VecDense
		curvature, gradient = p.linearise(residuals, weights, slopes)
		if !p.descend(curvature, gradient, residuals, weights) {
			break
		}
	}
	return standardErrors(curvature)
}

func (p *problem) weigh(residuals, weights []float64) {
	const outlier = 3 // standard deviations
	noise := max(scatter(residuals), p.leastNoise)
	for i, e := range p.evidence {
		if e.noise > 0 {
			weights[i] = e.weight / e.noise
		} else {
			weights[i] = e.weight / noise / math.Sqrt(1+square(residuals[i]/(outlier*noise)))
		}
	}
}

func (p *problem) linearise(residuals, weights []float64, slopes *mat.Dense) (*mat.SymDense, *mat.VecDense) {
	n := len(p.unknowns)
	curvature, gradient := mat.NewSymDense(n, nil), mat.NewVecDense(n, nil)
	weighted := floats.MulTo(make([]float64, len(residuals)), residuals, weights)
	for i, u := range p.unknowns {
		slope, was := slopes.RawRowView(i), *u.value
		*u.value += u.derivativeStep
		p.residuals(slope)
		*u.value = was
		for k := range slope {
			slope[k] = (slope[k] - residuals[k]) * weights[k] / u.derivativeStep
		}
		for j := range i {
			curvature.SetSym(i, j, floats.Dot(slope, slopes.RawRowView(j)))
		}
		pull := 1 / (u.spread * u.spread)
		curvature.SetSym(i, i, floats.Dot(slope, slope)+pull)
		gradient.SetVec(i, floats.Dot(slope, weighted)+pull*(was-u.usual))
	}
	return curvature, gradient
}

// descend takes the least damped step that lowers the cost, and updates the residuals.
// It reports whether another is worth trying.
func (p *problem) descend(curvature *mat.SymDense, gradient *mat.VecDense, residuals, weights []float64) bool {
	// A cost of 1 is one standard error. A long step that gains little may have overshot the minimum, so the search
	// goes on after it.
	const negligible, longStep = 0.05, 0.2
	before, start := p.cost(residuals, weights), make([]float64, len(p.unknowns))
	for i, u := range p.unknowns {
		start[i] = *u.value
	}
	damped, trial := mat.NewSymDense(len(start), nil), make([]float64, len(residuals))
	for _, damping := range [...]float64{0, 1e-3, 1e-2, 0.1, 1, 10} {
		damped.CopySym(curvature)
		for i := range start {
			damped.SetSym(i, i, curvature.At(i, i)*(1+damping))
		}
		var factors mat.Cholesky
		var step mat.VecDense
		solved := factors.Factorize(damped) && factors.SolveVecTo(&step, gradient) == nil
		if !solved {
			continue
		}
		// Most unknowns are logarithms, and a straight line says little beyond a factor of e.
		length := mat.Norm(&step, math.Inf(1))
		for i, u := range p.unknowns {
			*u.value = start[i] - step.AtVec(i)/max(1, length)
		}
		p.residuals(trial)
		if after := p.cost(trial, weights); after < before {
			copy(residuals, trial)
			return before-after > negligible || length > longStep
		}
	}
	for i, u := range p.unknowns {
		*u.value = start[i]
	}
	return false
}

func (p *problem) cost(residuals, weights []float64) (sum float64) {
	for i, r := range residuals {
		sum += square(r * weights[i])
	}
	for _, u := range p.unknowns {
		sum += square((*u.value - u.usual) / u.spread)
	}
	return sum
}

func standardErrors(curvature *mat.SymDense) []float64 {
	errs := slices.Repeat([]float64{math.Inf(1)}, curvature.SymmetricDim())
	var factors mat.Cholesky
	var covariance mat.SymDense
	inverted := factors.Factorize(curvature) && factors.InverseTo(&covariance) == nil
	if inverted {
		for i := range errs {
			errs[i] = math.Sqrt(covariance.At(i, i))
		}
	}
	return errs
}

// scatter is the standard deviation about zero that the middle of the values implies, whatever the outliers.
func scatter(values []float64) float64 {
	const sigmasPerMedian = 1.4826
	sizes := sample(values)
	for i, v := range sizes {
		sizes[i] = math.Abs(v)
	}
	return sigmasPerMedian * quantile(sizes, 0.5)
}

// quantile is the value below which a share of the values lie, or 0 if there are none.
func quantile(values []float64, share float64) float64 {
	if len(values) == 0 {
		return 0
	}
	sorted := sample(values)
	slices.Sort(sorted)
	return sorted[int(share*float64(len(sorted)-1)+0.5)]
}

// sample copies a few thousand of the values at most, which is plenty for a quantile and keeps sorting out of the
// cost of a long log. The golden ratio spreads the picks without falling into step with any pattern.
func sample(values []float64) []float64 {
	const plenty = 4096
	if len(values) <= plenty {
		return slices.Clone(values)
	}
	picks := make([]float64, plenty)
	for i := range picks {
		_, place := math.Modf(float64(i) * math.Phi)
		picks[i] = values[int(place*float64(len(values)))]
	}
	return picks
}

func square(x float64) float64 { return x * x }
