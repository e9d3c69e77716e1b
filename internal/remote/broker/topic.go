package broker

import "strings"

func validTopic(topic string) bool { return topic != "" && !strings.ContainsAny(topic, "+#") }

// validFilter allows + as a whole level, and # as the whole of the last.
func validFilter(filter string) bool {
	levels := strings.Split(filter, "/")
	for i, level := range levels {
		wildcard := level == "+" || (level == "#" && i == len(levels)-1)
		if !wildcard && strings.ContainsAny(level, "+#") {
			return false
		}
	}
	return filter != ""
}

// matches takes a valid filter and a valid topic.
func matches(filter, topic string) bool {
	if topic[0] == '$' && filter[0] != '$' {
		return false // no wildcard stands for a first level such as $SYS
	}
	for filter != "#" {
		wanted, filterRest, filterGoesOn := strings.Cut(filter, "/")
		level, topicRest, topicGoesOn := strings.Cut(topic, "/")
		switch {
		case wanted != "+" && wanted != level:
			return false
		case !topicGoesOn:
			return !filterGoesOn || filterRest == "#"
		case !filterGoesOn:
			return false
		}
		filter, topic = filterRest, topicRest
	}
	return true
}
