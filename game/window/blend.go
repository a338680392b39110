package window

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/diorama/diorama/system/render"
)

// blends has Ebitengine's form of each blend mode. The constants of [render.Blend] have the formulas.
var blends = [...]ebiten.Blend{
	render.BlendNormal: ebiten.BlendSourceOver,
	render.BlendAdd:    ebiten.BlendLighter,
	render.BlendMultiply: {
		BlendFactorSourceRGB: ebiten.BlendFactorDestinationColor, BlendFactorDestinationRGB: ebiten.BlendFactorOneMinusSourceAlpha,
		BlendFactorSourceAlpha: ebiten.BlendFactorZero, BlendFactorDestinationAlpha: ebiten.BlendFactorOne,
	},
	render.BlendScreen: {
		BlendFactorSourceRGB: ebiten.BlendFactorOne, BlendFactorDestinationRGB: ebiten.BlendFactorOneMinusSourceColor,
		BlendFactorSourceAlpha: ebiten.BlendFactorOne, BlendFactorDestinationAlpha: ebiten.BlendFactorOneMinusSourceAlpha,
	},
	render.BlendSubtract: {
		BlendFactorSourceRGB: ebiten.BlendFactorOne, BlendFactorDestinationRGB: ebiten.BlendFactorOne, BlendOperationRGB: ebiten.BlendOperationReverseSubtract,
		BlendFactorSourceAlpha: ebiten.BlendFactorZero, BlendFactorDestinationAlpha: ebiten.BlendFactorOne,
	},
	render.BlendLighten: {
		BlendFactorSourceRGB: ebiten.BlendFactorOne, BlendFactorDestinationRGB: ebiten.BlendFactorOne, BlendOperationRGB: ebiten.BlendOperationMax,
		BlendFactorSourceAlpha: ebiten.BlendFactorOne, BlendFactorDestinationAlpha: ebiten.BlendFactorOne, BlendOperationAlpha: ebiten.BlendOperationMax,
	},
	render.BlendErase: ebiten.BlendDestinationOut,
}
