package broker

import "github.com/eclipse/paho.mqtt.golang/packets"

func header(kind byte) packets.FixedHeader { return packets.FixedHeader{MessageType: kind} }

func connack(code byte, sessionPresent bool) packets.ControlPacket {
	return &packets.ConnackPacket{
		FixedHeader: header(packets.Connack), ReturnCode: code, SessionPresent: sessionPresent,
	}
}

// acknowledgement is one of the packets that hold only an identifier.
func acknowledgement(kind byte, id uint16) packets.ControlPacket {
	packet := packets.NewControlPacket(kind)
	switch p := packet.(type) {
	case *packets.PubackPacket:
		p.MessageID = id
	case *packets.PubrecPacket:
		p.MessageID = id
	case *packets.PubrelPacket:
		p.MessageID = id
	case *packets.PubcompPacket:
		p.MessageID = id
	case *packets.UnsubackPacket:
		p.MessageID = id
	}
	return packet
}
