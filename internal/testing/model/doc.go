// Package model holds property tests that use whole games at random: against
// a naive model of entities and scenes, against a recursive computation of world
// poses, and against a twin that has been rewound.
//
// A case follows from two seeds, and a failure lists the last things that it did.
// To search further than the tests do by default:
//
//	go test ./internal/testing/model -rapid.checks=2000 -rapid.seed=7
package model
