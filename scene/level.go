package scene

// Level returns the number of pushes at or below a scene: 0 for one that was activated with no push in force, 1
// for the first scene pushed and those activated beside it, and so on. Only the scenes on the highest level run.
// It is 0 for an inactive scene.
func (s *Stage) Level(id string) (int, error) {
	scene, err := s.scene(id)
	if err != nil {
		return 0, err
	}
	return s.host.Layout.Level(scene), nil
}
