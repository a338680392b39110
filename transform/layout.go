package transform

import (
	"unsafe"

	"github.com/diorama/diorama/internal/propagate/kernel"
)

// The kernels read transforms in place. That is sound because the types hold
// no pointers and agree in size and offsets: any difference below would be an
// index out of range, at compile time.
var _ = [1]struct{}{}[(unsafe.Sizeof(Transform2d{})^unsafe.Sizeof(kernel.Local2{}))|
	(unsafe.Offsetof(Transform2d{}.Position)^unsafe.Offsetof(kernel.Local2{}.X))|
	(unsafe.Offsetof(Transform2d{}.Rotation)^unsafe.Offsetof(kernel.Local2{}.Cos))|
	(unsafe.Offsetof(Transform2d{}.Scale)^unsafe.Offsetof(kernel.Local2{}.SX))|
	(unsafe.Sizeof(Transform3d{})^unsafe.Sizeof(kernel.Local3{}))|
	(unsafe.Offsetof(Transform3d{}.Position)^unsafe.Offsetof(kernel.Local3{}.X))|
	(unsafe.Offsetof(Transform3d{}.Rotation)^unsafe.Offsetof(kernel.Local3{}.QX))|
	(unsafe.Offsetof(Transform3d{}.Scale)^unsafe.Offsetof(kernel.Local3{}.SX))]

// Likewise, this conversion compiles only while the two types have the same fields.
var _ = kernel.Ignore(Ignore{})

// local returns t as the kernel's type, without copying.
func (t *Transform2d) local() *kernel.Local2 { return (*kernel.Local2)(unsafe.Pointer(t)) }

func (t *Transform3d) local() *kernel.Local3 { return (*kernel.Local3)(unsafe.Pointer(t)) }
