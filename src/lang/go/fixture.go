// Package shop sells things.
package shop

import (
	"fmt"
	store "example.com/shop/storage"
	. "example.com/shop/units"
)

const (
	// MaxItems bounds a cart.
	MaxItems = 50
	minItems = 1
)

var Default = NewCart("guest")

// Pricer knows what something costs.
type Pricer interface {
	fmt.Stringer
	Price(currency, region string) (Money, error)
}

// Cart holds what a visitor has picked.
// It is not safe for concurrent use.
// Copy it to share it.
type Cart struct {
	*store.Record
	Owner string
	items []Item
}

type Items []*Item

type ID = store.Key

// NewCart makes an empty cart.
func NewCart(owner string, tags ...string) *Cart {
	return &Cart{Owner: owner}
}

func (c *Cart) Total() (sum Money, err error) {
	for _, item := range c.items {
		price, err := item.Price("EUR", c.Owner)
		if err != nil {
			return 0, fmt.Errorf("pricing: %w", err)
		}
		sum += price.Rounded()
	}
	defer func() { c.Save() }()
	return sum, each(c.items, check)
}

func (s Stack[T]) Top() T { return s.items[0] }

func each[T Pricer](all []T, visit func(T) error) error {
	all[0].String()
	return visit(all[0])
}
