// Package calendar is arithmetic on the proleptic Gregorian calendar.
//
// Days count from 2000-01-01, and years are astronomical: year 0 is 1 BC.
package calendar

// Lengths of time in microseconds.
const (
	Millisecond = 1000
	Second      = 1000 * Millisecond
	Minute      = 60 * Second
	Hour        = 60 * Minute
	Day         = 24 * Hour
)

// Other lengths and origins.
const (
	DaySeconds = Day / Second
	CycleDays  = 146097   // in the 400 years after which the calendar repeats
	UnixDay    = -10957   // 1970-01-01
	JulianDay  = -2451545 // 4714-11-24 BC, the earliest date
)

// The first days that a date and a timestamp cannot hold.
const (
	EndDay      = 2145031949 // 5874898-01-01
	EndStampDay = 106751983  // 294277-01-01
)

// Days and Civil count from a 1 March so long ago that nothing is negative.
// Starting years in March puts the leap day last.
const (
	originCycles = 1 << 23
	originYear   = 2000 - 400*originCycles
	originDay    = 60 - CycleDays*originCycles
)

// MonthNames are in English, January first.
var MonthNames = [...]string{
	"January", "February", "March", "April", "May", "June",
	"July", "August", "September", "October", "November", "December",
}

// WeekdayNames are in English, Sunday first.
var WeekdayNames = [...]string{"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"}

// Days numbers a date. Days past the month's end run on into the next.
func Days(year, month, day int) int {
	y, m := uint64(year-originYear), uint64(month)
	early := (m - 3) >> 63 // January and February end the year before; a branch would be mispredicted
	y, m = y-early, m+12*early
	century := y / 100
	return int(y*1461/4-century+century/4+(979*m-2919)/32) + day - 1 + originDay
}

// Civil is the inverse of Days.
func Civil(days int) (year, month, day int) {
	quarters := 4*uint64(days-originDay) + 3
	century, inCentury := quarters/CycleDays, uint32(quarters%CycleDays)|3
	inYear := inCentury % 1461 / 4
	m := (2141*inYear + 197913) >> 16
	year, month, day = int(100*century)+int(inCentury/1461)+originYear, int(m), int(inYear-(979*m-2919)/32)+1
	if month > 12 {
		return year + 1, month - 12, day
	}
	return year, month, day
}

// MonthLength returns the number of days in a month.
func MonthLength(year, month int) int {
	if month != 2 {
		return 30 + (month+month>>3)&1
	}
	if year&3 == 0 && (year%100 != 0 || year%400 == 0) {
		return 29
	}
	return 28
}

// Valid reports whether the month and day exist.
func Valid(year, month, day int) bool {
	// Testing for the last days of a month would be a branch that is often mispredicted.
	return uint(month-1) < 12 && day >= 1 && (day <= int(leastMonthLengths[month-1]) || day == 29 && MonthLength(year, month) == 29)
}

var leastMonthLengths = [12]uint8{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}

// Weekday is 0 for a Sunday.
func Weekday(days int) int { return int(uint64(days-originDay+3) % 7) }

// ISOWeekday is 1 for a Monday and 7 for a Sunday.
func ISOWeekday(days int) int { return Weekday(days-1) + 1 }

// YearDay is 1 for the first of January.
func YearDay(days int) int {
	year, _, _ := Civil(days)
	return days - Days(year, 1, 0)
}

// ISOWeek returns the ISO 8601 week, which belongs to the year of its Thursday.
func ISOWeek(days int) (year, week int) {
	thursday := days + 4 - ISOWeekday(days)
	year, _, _ = Civil(thursday)
	return year, (thursday-Days(year, 1, 1))/7 + 1
}

// YearOfEra returns the year as people write it.
func YearOfEra(year int) (number int, bc bool) {
	if year <= 0 {
		return 1 - year, true
	}
	return year, false
}

// Era numbers the span of years, such as a century, that holds a year.
// The first begins in 1 AD, and the one before it is -1.
func Era(year, span int) int {
	if year > 0 {
		return (year + span - 1) / span
	}
	return year/span - 1
}

// FloorDiv divides by a positive number, rounding down.
func FloorDiv(a, b int64) int64 {
	sign := a >> 63
	return int64(uint64(a^sign)/uint64(b)) ^ sign
}

// Split divides microseconds since 2000 into the day and the time of day.
func Split(micros int64) (days int, clock int64) {
	d := FloorDiv(micros, Day)
	return int(d), micros - d*Day
}

// ValidClock reports whether a time of day exists. 24:00 and second 60 do.
func ValidClock(hour, minute, micros int64) bool {
	return uint64(hour) <= 24 && uint64(minute) < 60 && uint64(micros) < 61*Second+1 &&
		hour*Hour+minute*Minute+micros <= Day
}
