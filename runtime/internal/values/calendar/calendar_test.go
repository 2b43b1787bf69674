package calendar

import (
	"testing"
	"time"
)

func TestAgreesWithPackageTime(t *testing.T) {
	for _, first := range []int{JulianDay, -800000, -CycleDays / 2, 1<<31 - CycleDays} {
		for days := first; days < first+CycleDays; days++ {
			want := time.Date(2000, 1, 1+days, 0, 0, 0, 0, time.UTC)
			wantYear, wantWeek := want.ISOWeek()
			year, month, day := Civil(days)
			isoYear, week := ISOWeek(days)
			got := [...]int{year, month, day, Weekday(days), YearDay(days), isoYear, week, Days(year, month, day)}
			if got != [...]int{want.Year(), int(want.Month()), want.Day(), int(want.Weekday()), want.YearDay(), wantYear, wantWeek, days} ||
				Valid(year, month, day+1) != (want.AddDate(0, 0, 1).Day() > 1) {
				t.Fatalf("%v: got %v", want, got)
			}
		}
	}
}
