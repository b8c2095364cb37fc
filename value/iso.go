package value

const isoDate, isoClock = len("2025-12-31"), len(" 23:59:59")

// ParseISO is a fast way to read how most dates are spelled: 2025-12-31, alone or with 23:59:59 and up to six more digits.
// It returns the days since 1970 and the microseconds since midnight.
func ParseISO(cell []byte) (days int32, clock int64, ok bool) {
	if len(cell) < isoDate || cell[4] != '-' || cell[7] != '-' {
		return 0, 0, false
	}
	century, year, month, day := pair(cell[0], cell[1]), pair(cell[2], cell[3]), pair(cell[5], cell[6]), pair(cell[8], cell[9])
	if century|year|month|day < 0 {
		return 0, 0, false
	}
	if days, ok = Days(century*100+year, month, day); ok && len(cell) > isoDate {
		clock, ok = parseISOClock(cell[isoDate:])
	}
	return days, clock, ok
}

func parseISOClock(text []byte) (micros int64, ok bool) {
	if len(text) < isoClock || text[0] != ' ' && text[0] != 'T' || text[3] != ':' || text[6] != ':' {
		return 0, false
	}
	hour, minute, second := pair(text[1], text[2]), pair(text[4], text[5]), pair(text[7], text[8])
	micros, ok = int64((hour*60+minute)*60+second)*Second, uint(hour) < 24 && uint(minute) < 60 && uint(second) < 60
	if len(text) == isoClock {
		return micros, ok
	}
	fraction := text[isoClock+1:]
	if text[isoClock] != '.' || len(fraction) == 0 || len(fraction) > len(microUnits) {
		return 0, false
	}
	for i, b := range fraction {
		micros, ok = micros+int64(b-'0')*microUnits[i], ok && b-'0' <= 9
	}
	return micros, ok
}

var microUnits = [...]int64{100_000, 10_000, 1000, 100, 10, 1}

// pair is the number of two digits, or -1.
func pair(tens, ones byte) int {
	if tens-'0' > 9 || ones-'0' > 9 {
		return -1
	}
	return int(tens-'0')*10 + int(ones-'0')
}
