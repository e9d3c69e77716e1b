package cli

import (
	"github.com/spf13/cobra"

	"tankd/internal/config"
)

// settings is the flags that choose and change the configuration.
type settings struct {
	file string
	sets []string
}

func (s *settings) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.file, "config", "", "the configuration `FILE` (default: the user's, or else the system's)")
	cmd.Flags().StringArrayVar(&s.sets, "set", nil, "set any configuration key, as `KEY=VALUE`")
}

// load returns the configuration, with the flags that stand for keys over it.
func (s *settings) load(flags ...config.Flag) (config.Config, error) {
	c, err := config.Load(s.file, s.sets, flags...)
	return c, usage(err)
}

func httpFlag(value string) config.Flag {
	return config.Flag{Name: "--http", Key: "http.listen", Value: value}
}
