package series

import (
	"errors"
	"fmt"
	"io"

	"tankd/arena"
	"tankd/bots"
	"tankd/internal/seat"
)

// Entry is a bot, and what the results call it.
type Entry struct {
	Name string
	// Open makes a seat for one battle. It can fail, and its seat must be closed, since the bot may live in another
	// process. It is called from several goroutines.
	Open func() (seat.Seat, io.Closer, error)
}

// InProcess is the entry of a bot that is part of this program.
func InProcess(name string, bot bots.Bot) Entry {
	return Entry{Name: name, Open: func() (seat.Seat, io.Closer, error) { return bot.Seat(), closers(nil), nil }}
}

// OpenSeats opens each entry's seat for one battle. If one fails, it closes those before it.
func OpenSeats(entries []Entry) ([]arena.Entrant, io.Closer, error) {
	var (
		entrants []arena.Entrant
		opened   closers
	)
	for _, entry := range entries {
		seat, closer, err := entry.Open()
		if err != nil {
			return nil, nil, errors.Join(fmt.Errorf("%s cannot take its seat: %w", entry.Name, err), opened.Close())
		}
		entrants = append(entrants, arena.Entrant{Name: entry.Name, Seat: seat})
		opened = append(opened, closer)
	}
	return entrants, opened, nil
}

type closers []io.Closer

func (all closers) Close() (err error) {
	for _, closer := range all {
		err = errors.Join(err, closer.Close())
	}
	return err
}
