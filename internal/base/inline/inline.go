// Package inline has the compiler inline a function that is over its inlining budget:
//
//	func lookUp(id ID) *T {
//		return inline.Call(func() *T { ... })
//	}
//
// The compiler does not charge lookUp for the body of the function literal, so it inlines lookUp and Call into their
// caller. That leaves a literal that is called once, and those it inlines with ten times the usual budget. The same
// rule makes range-over-func loops fast. If the compiler declines any step, the result is an ordinary call.
//
// Generic code is compiled in the game's package. There the compiler can inline a function of an internal package only
// if a package that the game imports has inlined it too. So a public package also uses each of its fast paths once.
//
// Each call site gets a copy of the body. So this is only for the fast paths of the few calls
// that cost less than calling a function does, which in WebAssembly is about 10 ns.
// The test in internal/testing/inlining checks that those are inlined in a game's own code.
package inline

// Call returns f().
func Call[A any](f func() A) A { return f() }

// Call2 is [Call] for two results.
func Call2[A, B any](f func() (A, B)) (A, B) { return f() }

// Do is [Call] for no result.
func Do(f func()) { f() }

// Nested is [Call] for a function that is called from inside a Call. The compiler takes a Call inside a Call for recursion.
func Nested[A any](f func() A) A { return f() }

// Nested2 is [Nested] for two results.
func Nested2[A, B any](f func() (A, B)) (A, B) { return f() }

// NestedDo is [Nested] for no result.
func NestedDo(f func()) { f() }
