package replay

import (
	"fmt"

	"tankd/internal/watch/recording"
)

// RevisionError says that a recording was made with another revision of the controller, which decided otherwise than
// this one does. That is no fault of the file.
type RevisionError struct {
	File     string
	Revision int
	// Release is the one that can verify the file, or empty if the file does not name it.
	Release string
}

func (e *RevisionError) Error() string {
	remedy := "the build of tankd that recorded it"
	if e.Release != "" {
		remedy = fmt.Sprintf("tankd release %.60s", e.Release)
	}
	return fmt.Sprintf("%s was recorded with revision %d of the controller, and this tankd has revision %d, "+
		"so it can show and export the file but cannot verify it: verify it with %s",
		e.File, e.Revision, recording.Revision, remedy)
}
