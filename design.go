package decant

import (
	"github.com/decantdb/decant/internal/convert"
	"github.com/decantdb/decant/internal/plan"
)

type (
	// A Design is the plan of a copy: its Tables and Statements, what is NotCarried, Differences and Caveats. It holds no password.
	Design = plan.Plan
	// A Side is the Address and Engine of the source or the target.
	Side = plan.Side
	// A TableDesign takes the rows of a Source table to a Target table in some Mode. It has Columns, and estimates of Rows and Bytes.
	TableDesign = plan.Table
	// A ColumnDesign has a column's name and type on both sides, and its Conversions.
	ColumnDesign = plan.Column
	// A Conversion is a planned change to the values of a column: its Name, the Detail, and whether it is a Loss.
	Conversion = plan.Conversion
	// A Note gives the Reason why a schema object does not arrive, or arrives otherwise, and says whether that is a Loss.
	Note = plan.Note
	// Reads says which of the source's rows a table gets: those of a Query, or by Where, OrderBy, Offset, Limit and Since.
	Reads = plan.Reads
	// A Mode is what a copy does with one table of the target.
	Mode = plan.Mode
)

// The parts of a Design that tell how it is carried out. Their fields may change in any release.
type (
	// A Condition is what the target's rows must meet before anything is written.
	Condition = plan.Condition
	// A Load says how the columns of a table travel, each by its ColumnLoad.
	Load = convert.Table
	// A ColumnLoad has a column's types as it is read and written.
	ColumnLoad = convert.Spec
	// An Interpreter asks the target what texts stand for, within a run.
	Interpreter = convert.Interpreter
	// An Embed is a table whose rows become an array in those of its parent.
	Embed = plan.Embed
	// A Stage is a temporary table that takes the rows first.
	Stage = plan.Stage
	// A Screen speeds up the search for rows to reject.
	Screen = plan.Screen
	// A Reload is what a later copy of a table's rejected rows must be told.
	Reload = plan.Reload
)

// The modes. ModeCreate makes a new table, and ModeFill loads one that is empty. The others are those of job.IfExists.
const (
	ModeCreate    = plan.Create
	ModeFill      = plan.Fill
	ModeReplace   = plan.Replace
	ModeTruncate  = plan.Truncate
	ModeAppend    = plan.Append
	ModeUpsert    = plan.Upsert
	ModeInsertNew = plan.InsertNew
)
