package collision

import "github.com/diorama/diorama/entity"

// UseControllerOnly turns off a game's free moves and neighbour lists.
func UseControllerOnly(w *entity.World) { *entity.Transient[controllerOnly](w) = true }
