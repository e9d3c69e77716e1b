package config

// Lidar describes an optional spinning lidar.
type Lidar struct {
	Model string `key:"model" default:"none" oneof:"none ld19" help:"The lidar, if any. An LD06 is an ld19."`
}
