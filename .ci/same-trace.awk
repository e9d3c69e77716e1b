# Compares the trace on standard input with the file named by want, word by word.
# Numbers may differ by a millionth, as processors round differently, and angles by a whole turn.
function same(got, wanted,    g, w, n, i, off) {
	n = split(got, g, /[,;|()]/)
	if (n != split(wanted, w, /[,;|()]/)) return 0
	for (i = 1; i <= n; i++) {
		if (g[i] "" == w[i] "") continue
		if (g[i] !~ /^-?[0-9]/ || w[i] !~ /^-?[0-9]/) return 0
		off = g[i] > w[i] ? g[i] - w[i] : w[i] - g[i]
		if (off > 1e-6 && off != 360) return 0
	}
	return 1
}

(getline wanted <want) <= 0 || !same($0, wanted) {
	printf "%s:%d:\n got %s\nwant %s\n", want, NR, $0, wanted
	failed = 1
	exit
}

END {
	if (!failed && (getline wanted <want) != 0) {
		printf "%s: the trace ends early, after %d lines\n", want, NR
		failed = 1
	}
	exit failed
}
