// Package model holds property tests that drive whole games with random operations. There are three fixtures:
//
//   - modelledGame applies each operation both to a game and to a naive model of its entities and scenes,
//     and compares the two.
//   - randomGame has no model. It logs all that it observes, so that a game which was restored, loaded or
//     rendered can be compared with one that was not.
//   - hierarchyFixture edits transforms, and compares world poses with a recursive computation.
//
// A new operation of the public API belongs in the edit methods of modelledGame and of randomGame.
//
// A case follows from two seeds, and a failure lists the last things that it did.
// To search further than the tests do by default:
//
//	go test ./internal/testing/model -rapid.checks=2000 -rapid.seed=7
package model
