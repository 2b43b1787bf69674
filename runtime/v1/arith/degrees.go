package arith

import "math"

// Functions of degrees scale those of radians so that 30, 45, 60 and 90 degrees are exact, at the server's steps.
const (
	sin30       = 0.49999999999999994
	versine60   = 0.4999999999999999
	asinOfHalf  = 0.5235987755982989
	acosOfHalf  = 1.0471975511965979
	quarterTurn = math.Pi / 4
)

func lowSine(x float64) float64   { return Sin(x*radiansPerDegree) / sin30 / 2 }
func lowCosine(x float64) float64 { return 1 - (1-Cos(x*radiansPerDegree))/versine60/2 }

func acuteSine(x float64) float64 {
	if x <= 30 {
		return lowSine(x)
	}
	return lowCosine(90 - x)
}

func acuteCosine(x float64) float64 {
	if x <= 60 {
		return lowCosine(x)
	}
	return lowSine(90 - x)
}

// acute reflects an angle into the first quadrant, and returns the signs that its sine and cosine had.
func acute(degrees float64) (x, sineSign, cosineSign float64) {
	x, sineSign, cosineSign = math.Mod(within(degrees, math.MaxFloat64), 360), 1, 1
	if x < 0 {
		x, sineSign = -x, -1
	}
	if x > 180 {
		x, sineSign = 360-x, -sineSign
	}
	if x > 90 {
		x, cosineSign = 180-x, -1
	}
	return x, sineSign, cosineSign
}

// Sind is the sine of degrees.
func Sind(degrees float64) float64 {
	x, sign, _ := acute(degrees)
	return sign * acuteSine(x)
}

// Cosd is the cosine of degrees.
func Cosd(degrees float64) float64 {
	x, _, sign := acute(degrees)
	return sign * acuteCosine(x)
}

// Tand is the tangent of degrees.
func Tand(degrees float64) float64 {
	x, sineSign, cosineSign := acute(degrees)
	return plusZero(sineSign * cosineSign * acuteSine(x) / acuteCosine(x) / (acuteSine(45) / acuteCosine(45)))
}

// Cotd is the cotangent of degrees.
func Cotd(degrees float64) float64 {
	x, sineSign, cosineSign := acute(degrees)
	return plusZero(sineSign * cosineSign * acuteCosine(x) / acuteSine(x) / (acuteCosine(45) / acuteSine(45)))
}

func plusZero(x float64) float64 {
	if x == 0 {
		return 0
	}
	return x
}

// Asind is the inverse sine in degrees.
func Asind(x float64) float64 {
	switch {
	case x < 0:
		return -Asind(-x)
	case x <= 0.5:
		return Asin(x) / asinOfHalf * 30
	}
	return 90 - float64(Acos(x)/acosOfHalf*60)
}

// Acosd is the inverse cosine in degrees.
func Acosd(x float64) float64 {
	if x <= 0.5 {
		return 90 - Asind(x)
	}
	return Acos(x) / acosOfHalf * 60
}

// Atand is the inverse tangent in degrees.
func Atand(x float64) float64 { return Atan2d(x, 1) }

// Atan2d is the angle of the point (x, y) in degrees.
func Atan2d(y, x float64) float64 { return Atan2(y, x) / quarterTurn * 45 }
