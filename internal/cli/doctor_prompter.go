package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"
)

var errNoAnswer = errors.New("the input ended before the question was answered")

// prompter asks whoever types at standard input. Questions go to standard error, so that results can be redirected.
type prompter struct {
	lines *bufio.Scanner
	out   io.Writer
}

func (a *app) prompter() prompter { return prompter{bufio.NewScanner(a.stdin), a.stderr} }

func (a *app) atTerminal() bool {
	file, ok := a.stdin.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (p prompter) Tell(text string) { fmt.Fprintf(p.out, "\n%s\n", text) }

// Ask must not be called again after an error.
func (p prompter) Ask(ctx context.Context, question string) (string, error) {
	fmt.Fprint(p.out, question, " ")
	answered := make(chan bool, 1)
	// A read from a terminal cannot be called off, so this ends with the line, the input or the process.
	go func() { answered <- p.lines.Scan() }()
	select {
	case <-ctx.Done():
		return "", context.Cause(ctx)
	case ok := <-answered:
		if !ok {
			return "", errors.Join(errNoAnswer, p.lines.Err())
		}
		return p.lines.Text(), nil
	}
}
