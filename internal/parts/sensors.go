package parts

// Gyro is a family of IMU chips that one driver reads. No setting chooses it: the chip is found by its identity.
type Gyro struct {
	Name             string
	IdentityRegister byte
	// Chips names the member of the family that has each identity.
	Chips map[byte]string
}

// Gyros is every supported family. An unlisted chip is treated as one of the first family, which has many clones.
var Gyros = []Gyro{
	{Name: "MPU-6050", IdentityRegister: 0x75, Chips: map[byte]string{
		0x68: "MPU-6050", 0x70: "MPU-6500", 0x71: "MPU-9250", 0x72: "MPU-6050 clone", 0x73: "MPU-9255",
		0x74: "MPU-6515", 0x75: "MPU-9250 clone", 0x98: "ICM-20689",
	}},
}

// Lidar is a spinning lidar on a serial port.
type Lidar struct {
	// Name is the value of lidar.model, and Title is what messages call it.
	Name, Title string
	// HeaderWires connect one that is not on USB.
	HeaderWires []HeaderWire
}

// Lidars is every supported lidar.
var Lidars = []Lidar{
	{Name: "ld19", Title: "LD06 or LD19", HeaderWires: []HeaderWire{
		{SerialRX, "the lidar's data wire; its supply goes to 5 V, and its PWM wire to ground"},
	}},
}

// FindLidar returns the row of a name, or a zero row if there is none. An empty name means the first row, because a
// pi.Lidar need not name its model.
func FindLidar(name string) Lidar {
	for _, row := range Lidars {
		if name == "" || row.Name == name {
			return row
		}
	}
	return Lidar{}
}

// LidarNames lists the rows' names.
func LidarNames() (names []string) {
	for _, row := range Lidars {
		names = append(names, row.Name)
	}
	return names
}
