package room

// InputDetail is an Input with what only tests need to know of it.
type InputDetail struct {
	Input
	// Present is whether the player is in the match. Missing is whether it is, and its input has not arrived.
	Present, Missing bool
}

// InputDetail is [Client.Input] with the details.
func (c *Client) InputDetail(tick uint64, player int) InputDetail {
	spans := c.history.spans[player-1].From(tick + 1)
	present := len(spans) > 0 && spans[0].Start <= tick
	return InputDetail{c.Input(tick, player), present, present && tick > c.history.logs[player-1].Last()}
}
