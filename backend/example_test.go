package backend_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/eprime-go/toolchain/backend"
	"github.com/eprime-go/toolchain/eprime"
	"github.com/eprime-go/toolchain/param"
)

func Example() {
	ctx := context.Background()
	model, err := eprime.ParseFile("../models/li-queens/li-queens.eprime")
	if err != nil {
		log.Fatal(err)
	}
	data, err := param.ReadFile("../models/li-queens/board.param")
	if err != nil {
		log.Fatal(err)
	}
	instance, err := model.Bind(ctx, data)
	if err != nil {
		log.Fatal(err)
	}
	result, err := backend.Solve(ctx, instance, backend.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Status)
	if err := param.Write(os.Stdout, result.Solution); err != nil {
		log.Fatal(err)
	}
	// Output:
	// satisfiable
	// language ESSENCE' 1.0
	// letting q be [7, 3, 6, 1, 5, 8, 2, 4]
}
