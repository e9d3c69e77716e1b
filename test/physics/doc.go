// Package physics holds the tests that run the tankd binary on a stock Waveshare base, which MuJoCo moves.
// README.md says how to run them.
package physics
