package config

// Recording says where runs are recorded.
type Recording struct {
	Enabled bool `key:"enabled" default:"true" help:"Whether to record every run of a real tank."`
}
