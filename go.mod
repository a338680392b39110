module github.com/diorama/diorama

go 1.26.0

require (
	github.com/agnivade/levenshtein v1.2.2
	github.com/asaskevich/EventBus v0.0.0-20200907212545-49d423059eef
	github.com/cespare/xxhash/v2 v2.3.0
	github.com/go-gl/mathgl v1.2.0
	github.com/google/uuid v1.6.0
	go.uber.org/goleak v1.3.0
	go.yaml.in/yaml/v4 v4.0.0
	golang.org/x/sys v0.51.0
	pgregory.net/rapid v1.3.0
)
