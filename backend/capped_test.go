package backend

import (
	"fmt"
	"math/big"
	"strings"
	"testing"
)

func power(a, b int64) *big.Int {
	if b < 0 || a == 0 && b == 0 {
		return nil
	}
	return new(big.Int).Exp(big.NewInt(a), big.NewInt(b), nil)
}

func product(factors ...*big.Int) *big.Int {
	result := big.NewInt(1)
	for _, factor := range factors {
		if factor == nil {
			return nil
		}
		result.Mul(result, factor)
	}
	return result
}

// The checker saturates too, so unbounded integers are the reference here.
func TestComparisonsPast64Bits(t *testing.T) {
	xs, ys := []int64{-3, -2, -1, 0, 1, 2, 40}, []int64{-1, 0, 1, 2, 3, 10, 11, 12, 13, 64, 65, 100}
	const variables = "find x : int(-3..2, 40) find y : int(-1..3, 10..13, 64, 65, 100) find z : int(-2048, -8, 0, 1, 1024)\n"
	sides := map[string]func(x, y int64) *big.Int{
		"x ** y":                    power,
		"(-2) ** y":                 func(_, y int64) *big.Int { return power(-2, y) },
		"(x ** 15) ** y":            func(x, y int64) *big.Int { return power(x, 15*y) },
		"2 * 2 ** y * x":            func(x, y int64) *big.Int { return product(power(2, y), big.NewInt(2*x)) },
		"x ** y * 3 ** y * (y - 3)": func(x, y int64) *big.Int { return product(power(x, y), power(3, y), big.NewInt(y-3)) },
		"product([[x, y][1 + i / 20] | i : int(1..20)])": func(x, y int64) *big.Int { return product(power(x, 19), big.NewInt(y)) },
	}
	orders := map[string][]int{"%s = z": {0}, "z != %s": {-1, 1}, "%s <= z": {-1, 0}, "z < %s": {1}}
	for side, exact := range sides {
		found := map[int]int64{} // by the order of the side and z
		for _, x := range xs {
			for _, y := range ys {
				for _, z := range []int64{-2048, -8, 0, 1, 1024} {
					if n := exact(x, y); n != nil {
						found[n.Cmp(big.NewInt(z))]++
					}
				}
			}
		}
		for form, allowed := range orders {
			var want int64
			for _, order := range allowed {
				want += found[order]
			}
			constraint := fmt.Sprintf(form, side)
			if got, err := Count(background, mustBind(t, variables+"such that "+constraint), Options{}); err != nil || got.Solutions.Int64() != want {
				t.Errorf("%s has %v solutions (%v), want %d", constraint, got.Solutions, err, want)
			}
			agreesWithBruteForce(t, variables+"such that !("+constraint+")", Options{Threads: 1})
		}
	}
}

func TestOverflowOutsideAComparisonIsRefused(t *testing.T) {
	for _, statement := range []string{"such that 2**n = 3**n", "such that 2**n + 1 = 1025", "maximising 2**n"} {
		if _, err := Solve(background, mustBind(t, "find n : int(0..100) "+statement), Options{}); err == nil || !strings.Contains(err.Error(), "overflow") {
			t.Errorf("%s gave %v, want an overflow", statement, err)
		}
	}
}
