package protocol_test

import (
	"encoding/json"
	"errors"
	"math"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tankd/internal/match/protocol"
	"tankd/internal/seat"
)

// fromTheManual returns the manual's blocks of a kind.
func fromTheManual(tb testing.TB, kind string) (blocks []string) {
	tb.Helper()
	text, err := os.ReadFile("../../../docs/seat-protocol.md")
	for _, match := range regexp.MustCompile("(?s)```"+kind+"\n(.*?)```").FindAllSubmatch(text, -1) {
		blocks = append(blocks, string(match[1]))
	}
	if len(blocks) == 0 {
		tb.Fatalf("the manual has no %s: %v", kind, err)
	}
	return blocks
}

func TestTheManualsExamplesAreUnderstoodWhole(t *testing.T) {
	check := func(text string, into any, err error) {
		strict := json.NewDecoder(strings.NewReader(text))
		strict.DisallowUnknownFields()
		if err := errors.Join(err, strict.Decode(into)); err != nil {
			t.Errorf("%s: %v", text, err)
		}
	}
	for _, text := range fromTheManual(t, "json from") {
		m, err := protocol.Parse[protocol.Message]([]byte(text))
		check(text, &m, err)
	}
	for _, text := range fromTheManual(t, "json to") {
		c, err := protocol.Parse[protocol.Call]([]byte(text))
		check(text, &c, err)
	}
	for _, text := range fromTheManual(t, "json host") {
		a, err := protocol.Parse[protocol.Announcement]([]byte(text))
		check(text, &a, err)
	}
}

func TestBadMessagesAreRefusedWithTheCause(t *testing.T) {
	for keys, want := range map[string]string{
		`"guest":"a/#"`:                                   "guest must be",
		`"hello":{"bot":"a\u001b[2J"}`:                    "bot must be",
		`"hello":{"bot":"a","tank":{}}`:                   "length_m and width_m must be from 0.03 to 2",
		`"needs":{"tick_s":1e9}`:                          "tick_s must be",
		`"body":{"pose":{"x":1e300}}`:                     "pose must be",
		`"body":{"uncertainty":-1}`:                       "uncertainty",
		`"orders":{"fire":"3"}`:                           "orders.fire",
		`"orders":{"turn":Infinity}`:                      "not JSON",
		`"protocol":2,"orders":[]`:                        "version 2",
		`"fault":"` + strings.Repeat("a", 501) + `"`:      "too long",
		`"shapes":[` + strings.Repeat("{},", 200) + `{}]`: "the number of shapes",
	} {
		_, err := protocol.Parse[protocol.Message]([]byte(`{"protocol":1,"guest":"g",` + keys + `}`))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %s", keys, err, want)
		}
	}
	if _, err := protocol.Parse[protocol.Call]([]byte(`{"protocol":1,"plan":{"to":{"x":500}}}`)); err == nil {
		t.Error("a plan may make a tank bolt")
	}
}

func anyOrders(t *rapid.T) seat.Orders {
	number := func() float64 {
		special := rapid.SampledFrom([]float64{0, 8, math.Inf(1), math.Inf(-1)})
		return rapid.OneOf(rapid.Float64Range(-1e6, 1e6), special).Draw(t, "number")
	}
	flag := func() bool { return rapid.Bool().Draw(t, "flag") }
	return seat.Orders{
		Distance: number(), Turn: number(), GunTurn: number(), RadarTurn: number(),
		MaxVelocity: number(), MaxTurnRate: number(),
		GunFromBody: flag(), RadarFromGun: flag(), RadarFromBody: flag(),
	}
}

func TestOrdersArriveExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		standing, want := anyOrders(t), anyOrders(t)
		want.Scan = rapid.Bool().Draw(t, "scan")
		if want.Scan {
			want.Fire, want.Sighted, want.SightedBearing = 2, true, rapid.Float64Range(-3, 3).Draw(t, "bearing")
		}
		changes := protocol.Changes(standing, want)
		message := protocol.Message{Header: protocol.Header{Protocol: 1, Guest: "g"}, Orders: changes}
		payload, encodeErr := protocol.Encode(message)
		m, err := protocol.Parse[protocol.Message](payload)
		if err := errors.Join(encodeErr, err); err != nil {
			t.Fatal(err)
		}
		m.Orders.Apply(&standing)
		if standing != want {
			t.Fatalf("%s gave %+v", payload, standing)
		}
	})
}

// fill gives every field a value of its own.
func fill(v reflect.Value, next *int) {
	*next++
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i), next)
		}
	case reflect.Float64:
		v.SetFloat(float64(*next) / 7)
	case reflect.Int:
		v.SetInt(int64(*next))
	case reflect.Bool:
		v.SetBool(true)
	case reflect.String:
		v.SetString(strings.Repeat("n", *next))
	default:
	}
}

// It fails when the seat gains a reading that the protocol does not carry.
func TestEveryReadingAndEventArrives(t *testing.T) {
	want, next := seat.Turn{Events: []seat.Event{{Kind: seat.HitRobot}}}, 0
	round := seat.Round{Seed: math.MaxUint64}
	for _, part := range []any{&want.Readings, &want.Events[0], &round} {
		fill(reflect.ValueOf(part).Elem(), &next)
	}
	sent := protocol.Call{Header: protocol.Header{Protocol: 1}, Turn: protocol.TurnOf(round, &want, 0)}
	payload, encodeErr := protocol.Encode(sent)
	call, err := protocol.Parse[protocol.Call](payload)
	if err := errors.Join(encodeErr, err); err != nil {
		t.Fatal(err)
	}
	var got seat.Turn
	call.Turn.Show(&got)
	if !reflect.DeepEqual(got, want) || seat.Round(call.Turn.Round) != round {
		t.Errorf("got\n%+v, want\n%+v", got, want)
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range fromTheManual(f, `json \w+`) {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, payload []byte) {
		if m, err := protocol.Parse[protocol.Message](payload); err == nil {
			var orders seat.Orders
			if m.Orders != nil {
				m.Orders.Apply(&orders)
			}
			if _, err := protocol.Encode(m); err != nil || !protocol.IsName(m.Guest) || math.IsNaN(orders.Distance) {
				t.Errorf("accepted %+v: %v", m, err)
			}
		}
		if call, err := protocol.Parse[protocol.Call](payload); err == nil && call.Turn != nil {
			var turn seat.Turn
			call.Turn.Show(&turn)
			for _, e := range turn.Events {
				if e.Kind >= seat.Kinds || e.Kind == seat.Custom {
					t.Errorf("a bot would be given %+v", e)
				}
			}
		}
		a, err := protocol.Parse[protocol.Announcement](payload)
		if err == nil && a.Phase == protocol.Over && a.Result == nil {
			t.Error("accepted an end with no result")
		}
	})
}
