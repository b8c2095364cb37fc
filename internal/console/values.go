package console

import (
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/decantdb/decant/endpoint"
	"github.com/decantdb/decant/internal/statement"
	"github.com/decantdb/decant/job"
)

// convert gives arguments the types of an endpoint.Command.
func convert(args []any) ([]any, error) {
	values := make([]any, len(args))
	for i, arg := range args {
		if _, ok := arg.(endpoint.Untyped); ok {
			values[i] = arg
			continue
		}
		v, err := driver.DefaultParameterConverter.ConvertValue(arg)
		if err != nil {
			big := reflect.Indirect(reflect.ValueOf(arg))
			if _, own := arg.(driver.Valuer); own || !big.CanUint() || big.Uint() <= math.MaxInt64 {
				return nil, job.Usagef("value %d: %v", i+1, err)
			}
			v = endpoint.Untyped(strconv.FormatUint(big.Uint(), 10))
		}
		switch v := v.(type) {
		case time.Time:
			values[i] = v.UTC()
		case []byte:
			if v != nil {
				values[i] = v
			}
		case nil, bool, int64, float64, string, endpoint.Untyped:
			values[i] = v
		default:
			return nil, job.Usagef("value %d: unsupported type %T", i+1, v)
		}
	}
	return values, nil
}

// The marks of a statement that is prepared for later are the engine's to fill.
var prepares = regexp.MustCompile(`(?i)^PREPARE\b`)

// divide cuts a statement at its marks. Where ? is also an operator, it is a mark only if the script was given values, and ?? is then the operator.
func divide(s statement.Statement, lexis endpoint.Lexis, given bool) (parts []string, _ error) {
	if len(s.Marks) == 0 || lexis.Operators && !given || !lexis.Operators && prepares.MatchString(s.SQL) {
		return []string{s.SQL}, nil
	}
	var part strings.Builder
	from := 0
	for _, at := range s.Marks {
		if at < from {
			continue
		}
		part.WriteString(s.SQL[from:at])
		from = at + 1
		switch rest := s.SQL[from:]; {
		case lexis.Operators && strings.HasPrefix(rest, "?"):
			part.WriteByte('?')
			from++
		case rest != "" && '0' <= rest[0] && rest[0] <= '9':
			return nil, job.Usagef("marks have no numbers: write ? for each value, in their order")
		default:
			parts = append(parts, part.String())
			part.Reset()
		}
	}
	return append(parts, part.String()+s.SQL[from:]), nil
}

func miscount(marks, values int, lexis endpoint.Lexis) error {
	advice := ""
	if lexis.Operators && marks > values {
		advice = "; write ?? for the operator"
	}
	return job.Usagef("the SQL has %s, but was given %s%s", counted(marks, "? mark"), counted(values, "value"), advice)
}

func counted(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return fmt.Sprint(n, " ", thing)
}

// changesLexis matches a statement after which strings may end elsewhere.
var changesLexis = regexp.MustCompile(`(?is)^(/\*\S*\s+)?SET\b.*(backslash|conforming)`)

// countAhead compares marks and values before anything runs, if the script can be read twice.
// Whatever else is wrong shows when its statement is reached.
func countAhead(script io.Reader, lexis endpoint.Lexis, values int) (err error) {
	seeker, ok := script.(io.Seeker)
	if !ok || lexis.Operators && values == 0 {
		return nil
	}
	start, err := seeker.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil //nolint:nilerr // It is a pipe.
	}
	marks, known := countMarks(statement.NewScanner(script, lexis), values > 0)
	if _, err = seeker.Seek(start, io.SeekStart); err == nil && known && marks != values {
		return miscount(marks, values, lexis)
	}
	return err
}

// CheckValues finds without a connection what would keep a script from starting with these arguments.
func CheckValues(address endpoint.Address, script io.ReadSeeker, args []any) error {
	if _, err := convert(args); err != nil {
		return err
	}
	dialect, _ := endpoint.ParseDialect(address.Scheme) // without one, the count has to wait for the connection
	scripter, ok := dialect.(endpoint.Scripter)
	if !ok {
		return nil
	}
	lexis := scripter.Client().Lexis
	usual := countAhead(script, lexis, len(args))
	if usual == nil {
		return nil
	}
	// Only the server can tell how it reads backslashes.
	lexis.Backslashes = !lexis.Backslashes
	if marks, known := countMarks(statement.NewScanner(script, lexis), len(args) > 0); known && marks == len(args) {
		return nil
	}
	return usual
}

func countMarks(scanner *statement.Scanner, given bool) (marks int, known bool) {
	for {
		next, err := scanner.Next()
		if err != nil || changesLexis.MatchString(next.SQL) {
			return marks, errors.Is(err, io.EOF)
		}
		parts, errMarks := divide(next, scanner.Lexis, given)
		rows, err := scanner.Rows(next)
		if rows != nil {
			_, err = io.Copy(io.Discard, rows)
		}
		if err != nil || errMarks != nil {
			return 0, false
		}
		marks += len(parts) - 1
	}
}
