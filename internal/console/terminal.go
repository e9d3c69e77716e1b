package console

// IsTerminal reports whether a person reads the console. If not, what is written to it may be kept in a log.
func (c *Console) IsTerminal() bool { return c.terminal != nil }
