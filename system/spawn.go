package system

import "github.com/diorama/diorama/entity"

// Spawn makes an entity from a bundle, which the system's scene owns and has entered. It is [entity.Spawn] in the
// context's home, and allocates as little. An error goes to [Context.Fail], and the ID is then zero.
func Spawn[B entity.AnyBundle](c *Context, bundle B) entity.ID {
	id, err := entity.Spawn(c.Home(), bundle)
	return c.Must(id, err)
}

// Must passes the error of a call that makes an entity to [Context.Fail], and returns the ID:
//
//	c.Must(c.Spawn(Coin{}))
//	chief := c.Must(goblin.Spawn(c.Home()))
//
// It does not panic, so the caller goes on after an error, with the zero ID.
func (c *Context) Must(id entity.ID, err error) entity.ID {
	if err != nil {
		c.Fail(err)
		return 0
	}
	return id
}
