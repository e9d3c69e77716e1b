package doctor

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"

	"tankd/hal/pi"
	"tankd/internal/tank/wiring"
)

// checkBootFile only warns, since a line can be written in other ways. Opening the parts shows what really works.
func (r *Report) checkBootFile(root fs.FS, d pi.Description) {
	wanted := wiring.BootLines(d)
	if len(wanted) == 0 {
		return
	}
	text, err := fs.ReadFile(root, wiring.BootFile[1:])
	if err != nil {
		r.add("overlays", Warning, "%v; compare your config.txt with the lines that `tankd init` printed", err)
		return
	}
	var present []string
	for line := range strings.Lines(string(text)) {
		setting, _, _ := strings.Cut(line, "#")
		present = append(present, strings.TrimSpace(setting))
	}
	var remedies []string
	missing := slices.DeleteFunc(slices.Clone(wanted), func(line string) bool { return slices.Contains(present, line) })
	if len(missing) > 0 {
		remedies = append(remedies, "add these lines: "+strings.Join(missing, "  "))
	}
	for _, line := range wanted {
		if winner := overruledBy(line, present); winner != "" {
			remedies = append(remedies, "remove "+winner+", which overrules "+line)
		}
	}
	if len(remedies) > 0 {
		r.add("overlays", Warning, "edit %s and reboot: %s", wiring.BootFile, strings.Join(remedies, "; "))
		return
	}
	r.add("overlays", OK, "%s has every line", wiring.BootFile)
}

// overruledBy returns the line that gives a wanted line's parameter another value, or "". The last setting wins.
func overruledBy(wanted string, lines []string) string {
	for name, want := range parameters(wanted) {
		for _, line := range slices.Backward(lines) {
			value, isSet := parameters(line)[name]
			if isSet && value == want {
				break
			}
			if isSet {
				return line
			}
		}
	}
	return ""
}

// parameters is what a line of config.txt sets. A dtparam line may set several, and one without a value is on.
func parameters(line string) map[string]string {
	key, value, _ := strings.Cut(line, "=")
	set := map[string]string{}
	switch key {
	case "enable_uart":
		set[key] = value
	case "dtparam":
		for parameter := range strings.SplitSeq(value, ",") {
			name, value, _ := strings.Cut(parameter, "=")
			set[name] = cmp.Or(value, "on")
		}
	}
	return set
}

// checkSerialPort looks for what takes the header's serial port without making it fail to open.
func (r *Report) checkSerialPort(root fs.FS, d pi.Description) {
	port := d.HeaderSerialPort()
	if port == "" {
		return
	}
	switch console := headerConsole(root); {
	case console != "":
		r.add("serial port", Warning, "the kernel was started with %s, so a login prompt takes bytes from the port: "+
			"run `%s` and reboot", console, wiring.SerialConsoleOff)
	case port == wiring.UsualHeaderPort && strings.HasPrefix(boardModel(root), "Raspberry Pi 5"):
		r.add("serial port", Warning, "on a Pi 5 with firmware from before February 2025, %s is the debug "+
			"socket and not the header: set %s = %q", port, wiring.HeaderPortKey(d), wiring.Pi5HeaderPort)
	default:
		r.add("serial port", OK, "no login console is on %s", port)
	}
}

// headerConsole returns the kernel's argument that puts a console on the header's serial port, or "".
func headerConsole(root fs.FS) string {
	arguments, _ := fs.ReadFile(root, "proc/cmdline") // cmdline.txt, as the firmware passed it on
	for argument := range strings.FieldsSeq(string(arguments)) {
		console, _, _ := strings.Cut(argument, ",")
		if slices.Contains([]string{"console=serial0", "console=ttyS0", "console=ttyAMA0"}, console) {
			return argument
		}
	}
	return ""
}
