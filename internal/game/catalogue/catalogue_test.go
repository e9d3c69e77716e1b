package catalogue

import (
	"strings"
	"testing"

	"tankd/bots"
)

var tunable = bots.Bot{Name: "tunable", Run: func(*bots.Tank) {}, Params: []bots.Param{
	{Name: "power", Value: 2, Min: 0.1, Max: 3}, {Name: "range", Value: 100, Max: 500},
	{Name: "gun", Choices: []string{"plain", "head-on"}},
}}

func withTunable(t testing.TB) Catalogue {
	c, err := New(tunable)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestFindSetsParametersHoweverTheyAreTyped(t *testing.T) {
	for _, spec := range []string{"tunable:power=1.5,range=0", " Tunable : POWER = 1.5, range=0,"} {
		bot, err := withTunable(t).Find(spec)
		wrongLabel := Label(spec) != "tunable:power=1.5,range=0"
		if err != nil || bot.Params[0].Value != 1.5 || bot.Params[1].Value != 0 || wrongLabel {
			t.Errorf("%q gave %+v, labelled %s, and %v", spec, bot.Params, Label(spec), err)
		}
	}
}

func TestFindSetsAChoiceByItsName(t *testing.T) {
	bot, err := withTunable(t).Find("tunable:gun=Head-On")
	if gun := bot.Params[2]; err != nil || gun.Value != 1 || Value(gun) != "head-on" {
		t.Errorf("got %+v and %v", gun, err)
	}
	for _, index := range []float64{-1, 0.5, 2} {
		if _, err := tunable.With("gun", index); err == nil {
			t.Errorf("%g was taken for the index of a choice", index)
		}
	}
}

func TestFindNamesTheMistake(t *testing.T) {
	for spec, want := range map[string]string{
		"wals":                    "the nearest is walls",
		"RandomMovementBot":       "the nearest is randommovement",
		"":                        `no bot is named ""`,
		"walls:power=1":           "walls has no parameters",
		"tunable:powr=1":          "the nearest is power",
		"tunable:power":           "NAME=VALUE",
		"tunable:power=high":      "must be a number, such as 2",
		"tunable:gun=1":           "must be one of plain, head-on",
		"tunable:power=1,5":       "a point for decimals",
		"tunable:power=9":         "from 0.1 to 3, not 9",
		"tunable:power=nan":       "not NaN",
		"tunable:power=1,power=2": "set twice",
	} {
		if _, err := withTunable(t).Find(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", spec, err, want)
		}
	}
}

func TestAddedBotsMustBeValidAndNew(t *testing.T) {
	for want, extra := range map[string][]bots.Bot{
		"already a bot named tunable": {tunable, tunable},
		"cannot name a bot":           {{}},
	} {
		if _, err := New(extra...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add("tunable:power=1.5,range=0")
	c := withTunable(f)
	f.Fuzz(func(t *testing.T, spec string) {
		if bot, err := c.Find(spec); err == nil && (bot.Check() != nil || !strings.HasPrefix(Label(spec), bot.Name)) {
			t.Errorf("%q gave %+v", spec, bot)
		}
	})
}
