package decant

import (
	"github.com/decantdb/decant/internal/report"
	"github.com/decantdb/decant/internal/verify"
)

type (
	// A Report is what a run did: its Status, a line of Data for each table and their Total, Conversions, Failures,
	// Rejects, Warnings, the Verification and the Plan. As JSON it is the report of docs/reports.md.
	Report = report.Report
	// A Status is how a run ended.
	Status = report.Status
	// A ReportLine has the Name of a table or step, and its Rows, Matched keys, Bytes, Errors and Seconds.
	ReportLine = report.Line
	// A ConversionCount counts the Values of a Table's Column that were changed as planned.
	ConversionCount = report.Conversion
	// A Failure is a planned Object that could not be made, and its Error.
	Failure = report.Failure
	// A RejectFile is a File with the Rows that a Table did not take.
	RejectFile = report.RejectFile

	// A Verification is the Comparison of one Table.
	Verification = report.Verification
	// A Comparison counts the rows that are Missing, Extra or Changed by some Rule, and has Samples of them.
	Comparison = verify.Result
	// A Rule is what the target's rows must be to the source's.
	Rule = verify.Rule
	// A Sample is the Kind and Key of a row that differs, and its Columns that do.
	Sample = verify.Sample
	// A SampleKind is a way in which a row differs.
	SampleKind = verify.Kind
	// A Difference is a Column with its Source and Target values.
	Difference = verify.Difference
)

// The statuses. Only StatusDone comes without an error.
const (
	StatusDone        = report.Done
	StatusIncomplete  = report.Incomplete
	StatusDifferent   = report.Different
	StatusFailed      = report.Failed
	StatusInterrupted = report.Interrupted
)

// The rules.
const (
	// RuleEqual wants the same rows, each as often.
	RuleEqual = verify.Equal
	// RuleContained wants each row of the source, at least as often.
	RuleContained = verify.Contained
	// RuleMatched wants, for each key of the source, a row that equals one of the source's with that key.
	RuleMatched = verify.Matched
	// RulePresent wants a row for each key of the source.
	RulePresent = verify.Present
)

// The kinds of Sample.
const (
	SampleChanged = verify.Changed
	SampleMissing = verify.Missing
	SampleExtra   = verify.Extra
)
