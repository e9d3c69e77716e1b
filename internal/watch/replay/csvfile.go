package replay

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"tankd/internal/watch/recording"
)

// CSVFile is written under a temporary name, so that a failed export leaves an earlier file as it was.
type CSVFile struct {
	path  string
	draft *os.File
}

// CreateCSV fails if the path is a bad choice. Otherwise call [CSVFile.Export] once.
func CreateCSV(path string) (*CSVFile, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not an ordinary file: name one, or - for standard output", path)
	}
	if recording.Is(path) {
		return nil, fmt.Errorf("%s is a recording, which would be lost: choose another name, such as run.csv", path)
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".tankd")
	if err != nil {
		const remedy = "name a file in a folder that you can write to"
		return nil, fmt.Errorf("%s cannot be written: %w: %s", path, errors.Unwrap(err), remedy)
	}
	return &CSVFile{path: path, draft: draft}, nil
}

// Export is [ExportCSV] into the file, which it closes.
func (f *CSVFile) Export(ctx context.Context, r *recording.Reader) (rows int64, err error) {
	defer os.Remove(f.draft.Name())
	out := bufio.NewWriterSize(f.draft, 64<<10)
	rows, err = ExportCSV(ctx, r, out)
	if err := errors.Join(err, out.Flush(), f.draft.Chmod(0o644), f.draft.Close()); err != nil {
		return rows, err
	}
	return rows, os.Rename(f.draft.Name(), f.path)
}
