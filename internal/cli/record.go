package cli

import (
	"tankd/internal/daemon"
	"tankd/internal/watch/recording"
)

// recorder returns nil if the run is not to be recorded. A file that was asked for has to open, but trouble with the
// folder in which a real tank records unasked never keeps it from running.
func (o *tankOptions) recorder(d daemon.Options) (*recording.Recorder, error) {
	c := d.Rig.Config
	if o.record == "" && (!o.real() || !c.Recording.Enabled) {
		return nil, nil
	}
	header, err := recording.Describe(d.Rig, d.Scale)
	if err != nil {
		return nil, err
	}
	header.Program, header.Seed, header.Chassis = d.Version, o.simulation.Seed, o.simulation.Chassis
	options := recording.Options{Header: header, Simulated: d.Rig.Stepped, Sayf: d.Console.Sayf}
	if o.record != "" {
		file, err := recording.Create(o.record)
		if err != nil {
			return nil, usagef("--record: %w", err)
		}
		if options.Sink = file; file.Replaces {
			d.Console.Sayf("Recording over the earlier run in %s.", o.record)
		}
		return recording.New(options), nil
	}
	folder, err := c.RecordingFolder()
	if err != nil {
		d.Console.Sayf("Note: this run is not recorded: %v.", err)
		return nil, nil
	}
	d.Console.Sayf("Recording in %s.", folder)
	options.Sink = &recording.Folder{Path: folder, Cap: int64(c.Recording.Cap)}
	return recording.New(options), nil
}
