package main

import (
	"os"

	"github.com/eprime-go/toolchain/cmd/eprime/internal/dropin"
)

func savileRow(args []string) int {
	ctx, release := limitFlags{}.context()
	defer release()
	return dropin.Main(ctx, versionText(), args, os.Stdout, os.Stderr)
}
