package test

import (
	"strings"
	"testing"

	"github.com/decantdb/decant/internal/testdb"
)

const (
	wkbPoint  = "0101000000000000000000F03F0000000000000040"
	ewkbPoint = "0101000020110F0000000000000000F03F0000000000000040"
	// awkwardText has all that a text format must escape.
	awkwardText = "a\tb\nc\r\\N \\ ' \" , \\. é😀 "
)

func TestValuesFromMySQL(t *testing.T) {
	nines := strings.Repeat("9", 35) + "." + strings.Repeat("9", 30)
	text := "'" + strings.NewReplacer(`\`, `\\`, "'", "''").Replace(awkwardText) + "'¦''¦'NULL'"
	samples := []sample{
		{typ: "tinyint", values: "-128¦127", postgres: "smallint", sqlite: "INT"},
		{typ: "tinyint unsigned", values: "0¦255", postgres: "smallint", sqlite: "INT"},
		{typ: "smallint unsigned", values: "65535", postgres: "integer", sqlite: "INT"},
		{typ: "mediumint", values: "-8388608¦8388607", postgres: "integer", sqlite: "INT"},
		{typ: "int unsigned", values: "4294967295", postgres: "bigint", sqlite: "INT"},
		{typ: "int(5) zerofill", values: "42", postgres: "bigint: 42", sqlite: "INT: 42"},
		{typ: "bigint", values: "-9223372036854775808¦9223372036854775807", postgres: "bigint", sqlite: "BIGINT"},
		{typ: "bigint unsigned", values: "0¦18446744073709551615", postgres: "numeric(20,0)", sqlite: "DECIMAL_TEXT(20,0)"},
		{typ: "bigint unsigned", values: "9223372036854775807", postgres: "numeric(20,0)", sqlite: "BIGINT"},
		{typ: "tinyint(1)", values: "0¦1", postgres: "boolean: f¦t", sqlite: "BOOLEAN"},
		{typ: "tinyint(1)", values: "0¦1¦-7", postgres: "smallint", sqlite: "INT"},
		{typ: "year", values: "0¦1901¦2155", postgres: "smallint: 0¦1901¦2155", sqlite: "INT: 0¦1901¦2155"},
		{typ: "decimal(65,30)", values: nines + "¦-" + nines + "¦0.000000000000000000000000000001", postgres: "numeric(65,30)", sqlite: "DECIMAL_TEXT(65,30)"},
		{typ: "decimal(15,2)", values: "9999999999999.25¦-0.01", postgres: "numeric(15,2)", sqlite: "DECIMAL(15,2)"},
		{typ: "decimal(6,2) zerofill", values: "1.25¦0.75", postgres: "numeric(6,2): 1.25¦0.75", sqlite: "DECIMAL(6,2): 1.25¦0.75"},
		{typ: "float", values: "1.2345678¦3.402823466e38¦1.4e-45", postgres: "real: 1.2345678¦3.4028235e+38¦1e-45",
			sqlite: "REAL: 1.2345677614212036¦3.4028234663852886e+38¦1.4012984643248171e-45"},
		{typ: "double", values: "0.30000000000000004¦1.7976931348623157e308¦5e-324", postgres: "double precision: 0.30000000000000004¦1.7976931348623157e+308¦5e-324",
			sqlite: "REAL: 0.30000000000000004¦1.7976931348623157e+308¦4.9406564584124654e-324"},
		{typ: "double(8,3)", values: "12345.678¦-0.001", postgres: "double precision", sqlite: "REAL"},
		{typ: "bit(1)", values: "0¦1", postgres: "boolean: f¦t", sqlite: "BOOLEAN"},
		{typ: "bit(10)", values: "b'1000001001'¦b'1001011100'", postgres: "bit(10)", sqlite: "TEXT"},
		{typ: "bit(64)", values: "18446744073709551615", postgres: "bit(64)", sqlite: "TEXT"},
		{typ: "char(4)", values: "'a'¦''¦' b'", postgres: "character varying(4)", sqlite: "VARCHAR(4)"},
		{typ: "varchar(40)", values: text, postgres: "character varying(40)", sqlite: "VARCHAR(40)"},
		{typ: "longtext", values: text + "¦repeat('é', 700000)", postgres: "text", sqlite: "TEXT"},
		{typ: "varchar(9) CHARACTER SET latin1", values: "'é€ÿ'¦x'81'", postgres: "character varying(9)", sqlite: "VARCHAR(9)"},
		{typ: "text CHARACTER SET cp1251", values: "'Привет?'", postgres: "text", sqlite: "TEXT"},
		{typ: "varchar(9) CHARACTER SET sjis", values: "'表ソ能'", postgres: "character varying(9)", sqlite: "VARCHAR(9)"},
		{typ: "varchar(9) CHARACTER SET gbk", values: "'中文'", postgres: "character varying(9)", sqlite: "VARCHAR(9)"},
		{typ: "char(3) CHARACTER SET utf16", values: "'😀é'", postgres: "character varying(3)", sqlite: "VARCHAR(3)"},
		{typ: "tinytext CHARACTER SET utf32", values: "'😀a'", postgres: "text", sqlite: "TEXT"},
		{typ: "binary(3)", values: "x'00'¦x'5C4E09'", postgres: "bytea", sqlite: "BLOB"},
		{typ: "blob", values: "x''¦x'00FF0A0D1A5C27'", postgres: "bytea", sqlite: "BLOB"},
		{typ: "date", values: "'0001-01-01'¦'9999-12-31'¦'1582-10-10'", postgres: "date", sqlite: "DATE"},
		{typ: "date", values: "'0000-00-00'", postgres: "date: NULL", sqlite: "DATE"},
		{typ: "datetime(6)", values: "'1000-01-01 00:00:00.000001'¦'9999-12-31 23:59:59.999999'", postgres: "timestamp(6) without time zone", sqlite: "DATETIME"},
		{typ: "datetime", values: "'2024-03-10 02:30:00'¦'0000-00-00 00:00:00'", postgres: "timestamp(0) without time zone: 2024-03-10 02:30:00¦NULL", sqlite: "DATETIME"},
		{typ: "timestamp(3) NULL", values: "'1970-01-01 00:00:01.001'¦'2038-01-19 03:14:07.999'",
			postgres: "timestamp(3) with time zone: 1970-01-01 00:00:01.001+00¦2038-01-19 03:14:07.999+00", sqlite: "TIMESTAMPTZ"},
		{typ: "time(6)", values: "'-838:59:58.999999'¦'838:59:58.000001'¦'-00:00:00.000001'", postgres: "interval", sqlite: "DURATION"},
		{typ: `enum('b','a''s','x,y','\\','é')`, values: "1¦2¦3¦4¦5", postgres: "TABLE_v_enum", sqlite: "TEXT"},
		{typ: "enum('2','1')", values: "'1'¦'2'¦'none'", postgres: "TABLE_v_enum", sqlite: "TEXT"},
		{typ: "enum('','a') CHARACTER SET latin1", values: "''¦'a'", postgres: "TABLE_v_enum", sqlite: "TEXT"},
		{typ: "enum('😀','?')", values: "1¦2", postgres: "TABLE_v_enum", sqlite: "TEXT"},
		{typ: "set('b','a','1')", values: "''¦'a,b'¦'1'", postgres: "text", sqlite: "TEXT"},
		{only: testdb.MySQL, typ: "json", values: `'{"a": [1, 2.5, "é"]}'¦'null'¦'18446744073709551615'`, postgres: "jsonb", mysql: "longtext", sqlite: "JSON_TEXT"},
		{only: testdb.MariaDB, typ: "json", values: `'{"a":1, "a": 1.10}'¦'null'`, postgres: "json", mysql: "longtext", sqlite: "JSON_TEXT"},
		{only: testdb.MariaDB, typ: "json", values: `'{"b":1,"a":2}'`, postgres: "json", mysql: `json: {"a": 2, "b": 1}`, sqlite: "JSON_TEXT"},
		{only: testdb.MariaDB, typ: "uuid", values: "'123e4567-e89b-12d3-a456-426614174000'", postgres: "uuid", mysql: "char(36)", sqlite: "UUID"},
		{only: testdb.MariaDB, typ: "inet6", values: "'2001:db8::1'", postgres: "text", mysql: "longtext", sqlite: "TEXT"},
		{typ: "point", values: "point(1, 2)", postgres: "bytea: " + wkbPoint, sqlite: "BLOB: " + wkbPoint},
		{typ: "geometry", values: "ST_GeomFromText('POINT(1 2)', 3857)", postgres: "bytea: " + ewkbPoint, sqlite: "BLOB: " + ewkbPoint},
	}
	onEach(t, mysqlFamily, func(t *testing.T, from testdb.Engine) { checkSamples(t, from, "SET sql_mode = '';", samples) })
}
