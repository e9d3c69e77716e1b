package monitor

import (
	"fmt"
	"testing"

	"tankd/internal/watch/telemetry"
)

func TestRoutineEventsCannotPushOutAFault(t *testing.T) {
	var backlog Backlog
	backlog.Add(telemetry.Event{What: telemetry.Fault{Code: "stalled"}})
	for range maxBacklog {
		backlog.Add(telemetry.Event{What: telemetry.Hit{}})
		backlog.Add(telemetry.Event{Bot: "red", What: telemetry.Log{}})
	}
	events := backlog.Take()
	if len(events) != maxBacklog {
		t.Fatalf("%d events were kept", len(events))
	}
	wantIn(t, string(events[0]), "stalled")
}

func TestAFullBacklogKeepsTheNewestRecordedEventsAndNoScans(t *testing.T) {
	var backlog Backlog
	for i := range maxBacklog + 5 {
		backlog.AddRecorded(fmt.Appendf(nil, `{"seq":%d}`, i))
		backlog.AddRecorded([]byte(`{"type":"scan"}`))
	}
	events := backlog.Take()
	if len(events) != maxBacklog || string(events[0]) != `{"seq":5}` {
		t.Errorf("%d events were kept, from %s", len(events), events[0])
	}
}
