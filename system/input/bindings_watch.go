package input

// WatchBindings has changed called after each change of the bindings, for as long as the game lasts.
// It is for storing them, as settings.KeepBindings does. The function must not change the game's state or its bindings.
func (s *State) WatchBindings(changed func()) {
	own := s.ownSettings()
	own.watchers = append(own.watchers, changed)
}
