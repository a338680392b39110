// Package bench holds the benchmarks behind docs/performance.md. They use only the public API.
package bench
