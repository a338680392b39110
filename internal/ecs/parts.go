package ecs

// Entities returns that part of the world.
func (w *World) Entities() *World { return w }

// Hierarchy returns that part of the world.
func (w *World) Hierarchy() *World { return w }

// Names returns that part of the world.
func (w *World) Names() *World { return w }

// Registry returns that part of the world.
func (w *World) Registry() *World { return w }

// Changes returns that part of the world.
func (w *World) Changes() *World { return w }

// Storage returns that part of the world.
func (w *World) Storage() *World { return w }

// Scenes returns that part of the world.
func (w *World) Scenes() *World { return w }

// Commands returns that part of the world.
func (w *World) Commands() *World { return w }

// Auditor returns that part of the world.
func (w *World) Auditor() *World { return w }
