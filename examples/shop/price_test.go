package shop

import "testing"

func TestTotal(t *testing.T) {
	if Total(100) != 120 {
		t.Fatal("the tax is 20%")
	}
}

func TestEmptyCart(t *testing.T) {
	if Total(0) != 0 {
		t.Fatal("an empty cart costs nothing")
	}
}
