package board

import (
	"errors"
	"os"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// Terminal puts the serial base on a new pseudo-terminal, and returns its device for any program to open until the
// board is closed. It needs the real clock.
func (b *Board) Terminal() (device string, err error) {
	if b.base == nil {
		return "", errors.New("this tank has no serial base")
	}
	near, far, err := openTerminal()
	if err != nil {
		return "", err
	}
	queue := make(chan []byte, portQueue)
	b.lock()
	b.terminal = queue
	b.unlock()
	b.workers.Go(func() { b.listen(near) })
	b.workers.Go(func() {
		for {
			select {
			case <-b.quit:
				return
			case data := <-queue:
				_, _ = near.Write(data) // a wire does not know who heard
			}
		}
	})
	b.workers.Go(func() {
		<-b.quit
		near.Close()
		far.Close()
	})
	return far.Name(), nil
}

// openTerminal returns a near end whose Close interrupts reads and writes. The far end is held open, without echo, so
// that the terminal lasts from one program to the next.
func openTerminal() (near, far *os.File, err error) {
	blocking, far, err := pty.Open()
	if err != nil {
		return nil, nil, err
	}
	defer blocking.Close()
	_, err = term.MakeRaw(int(far.Fd()))
	fd, dupErr := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err = errors.Join(err, dupErr, unix.SetNonblock(fd, true)); err != nil {
		return nil, nil, errors.Join(err, unix.Close(fd), far.Close())
	}
	return os.NewFile(uintptr(fd), "ptmx"), far, nil
}

func (b *Board) listen(near *os.File) {
	buffer := make([]byte, 1024)
	for {
		n, err := near.Read(buffer)
		if err != nil {
			return
		}
		b.lock()
		b.toBase(buffer[:n])
		b.unlock()
	}
}
