package recording

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// File is a Sink of one file, of any size.
type File struct {
	*os.File
	// Replaces says that the file holds an earlier recording, which the first write does away with.
	Replaces bool
}

// Create opens a file to record in. It refuses one that holds anything but a recording.
func Create(path string) (*File, error) {
	const streams = fs.ModeNamedPipe | fs.ModeCharDevice
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() && info.Mode()&streams == 0 {
		return nil, fmt.Errorf("%s is not an ordinary file: name one, such as run.jsonl", path)
	}
	// A pipe that is opened only for writing would wait for its reader.
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o644)
	if err != nil {
		return nil, fmt.Errorf("%w: name a file in a folder that you can write to", err)
	}
	info, err := file.Stat()
	replaces := err == nil && info.Mode().IsRegular() && info.Size() > 0
	if replaces && !beginsRecording(file) {
		err = fmt.Errorf("%s exists and is not a recording: choose another name, or remove it first", path)
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return &File{file, replaces}, nil
}

// Is reports whether a file is a recording, of whatever version and however short.
func Is(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	_, err = NewReader(path, file, MaxLine) // its keys may have been put in another order
	return err == nil || beginsRecording(file)
}

var signature = []byte(`{"format":"` + format + `"`)

func beginsRecording(file io.ReaderAt) bool {
	start := make([]byte, len(signature))
	_, _ = file.ReadAt(start, 0) // what cannot be read does not match
	return bytes.Equal(start, signature)
}

func (f *File) Write(p []byte) (int, error) {
	if f.Replaces {
		if err := f.Truncate(0); err != nil {
			return 0, err
		}
		f.Replaces = false
	}
	return f.File.Write(p)
}

// Rotate implements Sink.
func (f *File) Rotate() string { return "" }
