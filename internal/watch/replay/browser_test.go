package replay_test

import (
	"path/filepath"
	"strings"
	"testing"

	"tankd/internal/console"
	"tankd/internal/testkit/dashboardtest"
	"tankd/internal/watch/dashboard"
	"tankd/internal/watch/replay"
)

func TestARecordingIsPausedAndSoughtInABrowser(t *testing.T) {
	t.Parallel()
	browser := dashboardtest.StartBrowser(t)
	path := record(t, 100, "surfer", "spinbot")
	player, err := replay.NewPlayer(open(t, path))
	must(t, err)
	var said strings.Builder
	server, err := dashboard.Start(dashboard.Options{
		Listen: "127.0.0.1:0", Source: player, Console: console.New(&said),
		About: dashboard.About{Name: filepath.Base(path), Kind: "replay"},
	})
	must(t, err)
	defer server.Close()

	tab := browser.Open(t, dashboardtest.Address(said.String()), dashboardtest.Desktop)
	tab.Press("#pause")
	tab.Shows("#pause", "Play")
	seek := func(seconds string) {
		dashboardtest.Eval[bool](tab, `$("#seek").value = `+seconds+`; $("#seek").dispatchEvent(new Event("input"))`)
	}
	seek("16")
	tab.Shows("#position", "0:16")
	tab.Shows("body", "surfer")
	tab.Choose("#playback-speed", "5")
	tab.Press("#pause")
	tab.Shows("body", "it has finished")
	tab.Photograph("replay")
	seek("1")
	tab.Until(`!document.body.innerText.includes("it has finished")`)
	if tab.Reachable("#stop") {
		t.Error("a recording has a stop button")
	}
}
