// Command starter is the whole of tankd, with one more bot.
package main

import "tankd"

func main() { tankd.Main(Bot) }
