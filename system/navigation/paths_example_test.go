package navigation_test

import (
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/diorama/diorama/system/navigation"
	"github.com/diorama/diorama/transform/fmath"
)

func ExamplePathfinder_FindPath() {
	grid := navigation.Grid{Width: 20, Height: 10, CellSize: 16}
	grid.Fill(10, 0, 1, 10, navigation.Blocked) // a wall
	grid.Fill(10, 6, 1, 2, navigation.Open)     // with a door two cells wide

	var finder navigation.Pathfinder // keep it, and the points, for the next search
	var points []mgl32.Vec2
	query := navigation.PathQuery{From: mgl32.Vec2{40, 40}, To: mgl32.Vec2{280, 40}}
	path, err := finder.FindPath(points[:0], &grid, query)
	if err != nil {
		log.Fatal(err)
	}
	points = path.Points
	fmt.Println(path.Found, points)

	query.Radius = 16 // exactly fits the door
	path, _ = finder.FindPath(points[:0], &grid, query)
	fmt.Println(path.Found, path.Points)

	query.Radius, query.Closest = 17, true // too wide, so walk up to the wall
	path, _ = finder.FindPath(points[:0], &grid, query)
	fmt.Println(path.Found, path.Points)
	// Output:
	// true [[40 40] [168 104] [280 40]]
	// true [[40 40] [144 112] [192 112] [280 40]]
	// false [[40 40] [143 40]]
}

func ExampleCost() {
	const road, grass, swamp navigation.Cost = 1, 2, 10
	grid := navigation.Grid{Width: 20, Height: 10, CellSize: 1}
	grid.Fill(0, 0, 20, 10, grass)
	grid.Fill(5, 0, 10, 6, swamp)
	grid.Fill(0, 7, 20, 1, road)

	var finder navigation.Pathfinder
	path, _ := finder.FindPath(nil, &grid, navigation.PathQuery{From: grid.Center(0, 2), To: grid.Center(19, 2)})
	fmt.Printf("%v, length %.1f, cost %.1f\n", path.Points, path.Length, path.Cost)
	// Output: [[0.5 2.5] [5.5 7.5] [14.5 7.5] [19.5 2.5]], length 23.1, cost 35.9
}

func ExampleFlowField() {
	grid := navigation.Grid{Width: 40, Height: 40, CellSize: 16}
	grid.Fill(20, 0, 1, 30, navigation.Blocked)
	player, zombies := mgl32.Vec2{500, 100}, []mgl32.Vec2{{100, 100}, {530, 140}}
	const step = 2

	var finder navigation.Pathfinder
	var field navigation.FlowField
	err := finder.BuildFlow(&field, &grid, navigation.FlowQuery{Goals: []mgl32.Vec2{player}, Radius: 6})
	if err != nil {
		log.Fatal(err)
	}
	for range 600 {
		for i, at := range zombies {
			direction, distance := field.At(at)
			zombies[i] = fmath.AddScaled2(at, direction, min(step, distance))
		}
	}
	fmt.Printf("%.0f\n", zombies)
	// Output: [[500 100] [500 100]]
}
