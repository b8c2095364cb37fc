package catalog

import "math"

// A Kind is a logical type. Package batch says how each one is held in memory,
// and package value gives its canonical text.
type Kind string

// The kinds.
const (
	Bool    Kind = "boolean"
	Int     Kind = "integer"
	Decimal Kind = "decimal"
	Float   Kind = "float"
	Text    Kind = "text"
	Bytes   Kind = "bytes"
	Bits    Kind = "bits"
	Date    Kind = "date"
	// Time is a time of day, from 00:00 to 24:00.
	Time Kind = "time"
	// Timestamp is a wall-clock reading; Instant is a moment, the same in every zone.
	Timestamp Kind = "timestamp"
	Instant   Kind = "instant"
	// Duration is a signed length of time; Interval also counts months and days.
	Duration Kind = "duration"
	Interval Kind = "interval"
	UUID     Kind = "uuid"
	JSON     Kind = "json"
	XML      Kind = "xml"
	// Enum is one of Labels; Set is some of them, joined by commas.
	Enum     Kind = "enum"
	Set      Kind = "set"
	Array    Kind = "array"
	Geometry Kind = "geometry"
	// Other is a type of one engine only, known by that engine's text for it.
	Other Kind = "other"
	// Dynamic cells each have a type of their own: integer, float, text or bytes.
	Dynamic Kind = "dynamic"
	// Raw cells are in the wire format of an engine that is on both sides.
	Raw Kind = "raw"
)

// A Type is a logical type with its limits.
type Type struct {
	Kind Kind `json:"kind"`
	// Native is the type as the engine's SQL spells it.
	Native string `json:"native,omitempty"`
	// Width is the size in bits of an Int or a Float.
	Width    int  `json:"width,omitempty"`
	Unsigned bool `json:"unsigned,omitempty"`
	// Bounds narrow the range of a kind whose values are held as integers. Infinities lie outside them, and Holds tells about those.
	Bounds Bounds `json:"bounds,omitzero"`
	// Precision is the number of digits of a Decimal, or of a Float that rounds to them; 0 for any number.
	Precision int `json:"precision,omitempty"`
	// Scale is the number of digits after the point, of a number that has a Precision or of seconds.
	// That of a Decimal may be negative, or pass its Precision.
	// Seconds may have up to 9: a value that is finer than a microsecond is then a flaw, which has its canonical text.
	Scale int `json:"scale,omitempty"`
	// Length is the most characters, bytes or bits; 0 for any number. Fixed pads values to it.
	Length int64 `json:"length,omitempty"`
	Fixed  bool  `json:"fixed,omitempty"`
	// Offsets marks an Instant whose values each keep the zone or offset that they were given in. A batch holds only the moment.
	Offsets bool `json:"offsets,omitempty"`
	// UTF16 means that the Length of text counts a character above U+FFFF as two.
	UTF16 bool `json:"utf16,omitempty"`
	// MaxBytes limits the size of a value, where Length does not.
	MaxBytes int64    `json:"maxBytes,omitempty"`
	Labels   []string `json:"labels,omitempty"`
	// Name is the name of an Enum that is a schema object.
	Name Name `json:"name,omitzero"`
	// Elem is the type of an Array's elements.
	Elem *Type `json:"elem,omitempty"`
	// Flat marks an Array whose values all have one dimension, which counts from 1.
	Flat bool `json:"flat,omitempty"`
	// Shape and SRID restrict a Geometry: "point", 4326.
	Shape string `json:"shape,omitempty"`
	SRID  int    `json:"srid,omitempty"`
	Holds Holds  `json:"holds,omitempty"`
	// Alters are the values that a target's type takes, but stores as others.
	Alters Alters `json:"alters,omitempty"`
	// Binary marks JSON that is stored parsed, without its spacing and order of keys.
	Binary bool `json:"binary,omitempty"`
	// Extended marks JSON, or text that holds it, in which objects of the engine's own forms stand for values that JSON lacks.
	Extended bool `json:"extended,omitempty"`
	// Depth limits the nesting of JSON, whose strings must then be Unicode too; 0 for any document.
	Depth int `json:"depth,omitempty"`
	// Inexact marks a Decimal, or the numbers in JSON, that are stored as 64-bit floats.
	Inexact bool `json:"inexact,omitempty"`
	// Rounds means that the engine may round or cut a value for it, in ways that the other fields do not tell.
	Rounds bool `json:"rounds,omitempty"`
	// Coerces means that text which looks like a number is stored as that number.
	Coerces bool `json:"coerces,omitempty"`
	// Loose means that the declaration is only a hint, which the values must
	// confirm before they go to another engine.
	Loose bool `json:"loose,omitempty"`
	// Untyped marks a column of a file that has no types. It is Text until its values, or the target, settle it.
	Untyped bool `json:"untyped,omitempty"`
	// Zone, in a type that an Untyped column is wanted as, is that of its wall-clock times; empty for UTC.
	Zone string `json:"zone,omitempty"`
	// Cells marks a column that is read as Dynamic cells, whatever its Kind.
	Cells bool `json:"cells,omitempty"`
}

// Bounds are the least and the greatest value, as package batch holds them. The zero Bounds allow all.
type Bounds struct {
	Least    int64 `json:"least"`
	Greatest int64 `json:"greatest"`
	// Zero allows 0 as well.
	Zero bool `json:"zero,omitempty"`
}

// Holds is a set of unusual values that a type accepts.
type Holds uint8

// The unusual values.
const (
	// NonFinite is NaN and the infinities, of numbers and of dates.
	NonFinite Holds = 1 << iota
	// NUL is the character U+0000.
	NUL
	// ZeroDates are dates that no calendar has, such as 0000-00-00.
	ZeroDates
	// FarYears are those before 0 and after 9999.
	FarYears
	// Malformed is text that is not valid UTF-8.
	Malformed
	// NegativeZero is the float -0.
	NegativeZero
	// Padding is the spaces that fill Fixed text up to its length.
	Padding
)

// Alters is a set of values that a type stores as others.
type Alters uint8

// The values.
const (
	// FineSeconds, which pass the Scale, are cut to it.
	FineSeconds Alters = 1 << iota
	// Infinities of dates become the first and the last that the type has.
	Infinities
	// JSONNull, as a whole document, becomes NULL.
	JSONNull
	// Empties, which are text or bytes of no length, become NULL.
	Empties
)

// Can reports whether the type accepts the unusual values h.
func (t Type) Can(h Holds) bool { return t.Holds&h != 0 }

// Range returns the least and greatest value of an Int.
func (t Type) Range() (least int64, greatest uint64) {
	if t.Unsigned {
		return 0, math.MaxUint64 >> (64 - t.Width)
	}
	return math.MinInt64 >> (64 - t.Width), math.MaxInt64 >> (64 - t.Width)
}

// Textual reports whether values are strings that have a collation.
func (t Type) Textual() bool { return t.Kind == Text || t.Kind == Enum || t.Kind == Set }

// EnumType returns the type itself if it is an Enum, that of an Array's elements if they are, or nil.
func (t *Type) EnumType() *Type {
	if t.Kind == Array {
		t = t.Elem
	}
	if t.Kind != Enum {
		return nil
	}
	return t
}

// Numeric reports whether values are numbers.
func (t Type) Numeric() bool { return t.Kind == Int || t.Kind == Decimal || t.Kind == Float }

// Dated reports whether values have a date.
func (t Type) Dated() bool { return t.Kind == Date || t.Kind == Timestamp || t.Kind == Instant }

// Timed reports whether values have seconds.
func (t Type) Timed() bool {
	return t.Kind == Time || t.Kind == Duration || t.Kind == Timestamp || t.Kind == Instant
}

// MicroScale is the digits of seconds that a batch holds as numbers, and NanoScale the most that a type may have.
const MicroScale, NanoScale = 6, 9

// Nanos reports whether values may be finer than a microsecond.
func (t Type) Nanos() bool { return t.Scale > MicroScale && t.Timed() }

// Regular returns a type that holds all values of t. That of a Decimal has a Scale from 0 to its Precision, as most engines need.
func (t Type) Regular() Type {
	if t.Kind == Decimal && t.Precision > 0 {
		t.Precision, t.Scale = max(t.Precision, t.Precision-t.Scale, t.Scale), max(t.Scale, 0)
	}
	return t
}

func (t Type) String() string {
	if t.Native != "" {
		return t.Native
	}
	return string(t.Kind)
}

// A Profile is what a scan of a column's values found.
type Profile struct {
	// Type is the column's type as its values confirm it.
	Type Type
	// Longest is the greatest length of a value, in characters for text and otherwise in bytes.
	Longest, LongestBytes int64
	// Nulls means that a value is NULL.
	Nulls bool
	// Whole and Fraction are the most digits seen before and after the decimal point. Of seconds, Fraction counts only more than 6.
	Whole, Fraction int
	// Distant means that a timestamp lies outside the years 1677 to 2262, which 64 bits of nanoseconds span.
	Distant bool
	// Filled means that the scan has ruled out values that are empty, or only padding.
	Filled bool
	// Seen holds the unusual values that occur.
	Seen Holds
	// Huge means that an integer passes the signed 64-bit range.
	Huge bool
	// Width is the fewest bits, of 16, 32 and 64, that keep every number among cells that each have their own type.
	Width int
	// Nested means that an array has more than one dimension.
	Nested bool
	// FragileJSON means that a document would change or be refused if it were stored parsed, with floats for numbers.
	FragileJSON bool
	// Note says how the text of an Untyped column is understood, where that is more than its canonical spelling.
	Note string
	// Notation is what it takes to read one more cell of such a column; nil if that is nothing but its Type.
	Notation *Notation
	// Cleanup is what the options of its field do to its text.
	Cleanup Cleanup
}

// A Notation is how a file spells the values of one column.
type Notation struct {
	// Mark is the decimal mark.
	Mark string `json:"mark,omitempty"`
	// Dates are strftime patterns, and Zone is that of times without one.
	Dates []string `json:"dates,omitempty"`
	Zone  string   `json:"zone,omitempty"`
	// Template is a field's own date format, which comes before all else.
	Template string `json:"template,omitempty"`
}
