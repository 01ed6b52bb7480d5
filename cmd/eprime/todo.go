package main

type queensCommand struct{}
type lspCommand struct{}
type completionCommand struct{}

func savileRow([]string) int { return 1 }
