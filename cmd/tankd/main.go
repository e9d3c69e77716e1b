// Command tankd lets a bot written the Robocode way drive a real or a simulated tank.
package main

import "tankd"

func main() { tankd.Main() }
